import fc from "fast-check";

// Who may do what, worked out from plain data. It shares no code with the server.

export const PEOPLE = [0, 1, 2, 3];
/** The person whose connection is tried. */
export const CALLER = 0;
export const SCOPES = ["read", "write", "manage"];
/** `primary` is the one owner who made the radar, and who also wrote all that is on it. */
export const ROLES = [undefined, "viewer", "editor", "owner", "primary"];

const someone = fc.constantFrom(...PEOPLE);

/** Each person's grant. One that has `ended` was given, and then taken away. */
const grants = (...roles) =>
  fc.tuple(
    ...PEOPLE.map(() =>
      fc.record({
        role: fc.constantFrom(undefined, ...roles),
        ended: fc.constantFrom(false, false, true),
      }),
    ),
  );

const topic = fc.record({
  owner: someone,
  cascade: fc.constantFrom("never", "now", "now", "once"),
  grants: grants("viewer", "editor"),
});

const radar = fc.record({
  owner: someone,
  topic: fc.constantFrom(undefined, 0, 0, 1),
  grouped: fc.constantFrom("now", "now", "now", "once"),
  public: fc.constantFrom("never", "now", "once"),
  archived: fc.constantFrom(false, false, true),
  grants: grants(undefined, undefined, "viewer", "editor", "owner"),
});

/** A topic holds only its owner's radars. */
export const plans = fc
  .record({ topics: fc.tuple(topic, topic), radars: fc.tuple(radar, radar, radar) })
  .map(({ topics, radars }) => ({
    topics,
    radars: radars.map((each) => ({ ...each, owner: topics[each.topic]?.owner ?? each.owner })),
  }));

const granted = ({ grants }) => (grants[CALLER].ended ? undefined : grants[CALLER].role);

export const atLeast = (role, needed) => ROLES.indexOf(role) >= ROLES.indexOf(needed);
export const covers = (scope, needed) => SCOPES.indexOf(scope) >= SCOPES.indexOf(needed);

export function topicRole(topic) {
  return topic.owner === CALLER ? "owner" : granted(topic);
}

export function topicOf(plan, radar) {
  return radar.grouped === "now" ? plan.topics[radar.topic] : undefined;
}

export function radarRole(plan, radar) {
  if (radar.owner === CALLER) return "primary";
  const topic = topicOf(plan, radar);
  const cascaded = topic?.cascade === "now" ? granted(topic) : undefined;
  return atLeast(granted(radar), cascaded) ? granted(radar) : cascaded;
}

/** The role that a connection with this scope is told it has. */
export function cappedRole(role, scope) {
  const ceiling = { read: "viewer", write: "editor", manage: "owner" }[scope];
  return atLeast(role, ceiling) ? ceiling : role;
}
