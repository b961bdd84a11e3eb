import fc from "fast-check";
import { DAY } from "../../../src/platform/clock.ts";
import { capture } from "../../../src/workspace/blips/capture.ts";
import { saveBlip } from "../../../src/workspace/blips/store.ts";
import { transact } from "../../../src/workspace/context.ts";
import { STATES } from "../../../src/workspace/model.ts";
import { grant, seedRadar } from "../scene.ts";

// A generated workspace, generated searches, and a naive model of what they should find.

const WORDS = ["oak", "elm", "fir", "ash"];
const TAGS = ["red", "blue", "oak"];
const KINDS = ["note", "task", "quote"];
const RADARS = { alpha: "stream", beta: "kanban", gamma: "reading" };

const oneOf = (values) => fc.constantFrom(...values);
const rarely = oneOf([false, false, false, true]);
const words = (most) => fc.shuffledSubarray(WORDS, { maxLength: most }).map((all) => all.join(" "));

const draft = fc.record({
  radar: oneOf([...Object.keys(RADARS), "hidden"]),
  author: oneOf(["ada", "bob"]),
  // Few values, so that many blips tie on time.
  daysOld: oneOf([0.5, 5, 20, 50, 50]),
  editedLately: rarely,
  commentCount: oneOf([0, 0, 1]),
  fields: fc.record({
    title: words(2),
    body: fc
      .tuple(words(3), oneOf(["text", "text", "text", "see HTTP://x.test", "mailto:a@x.test"]))
      .map((parts) => parts.join(" ")),
    url: oneOf([null, null, null, "https://x.test/elm"]),
    tags: fc.subarray(TAGS, { maxLength: 2 }),
    kind: oneOf(KINDS),
    state: oneOf(STATES),
    pinned: rarely,
  }),
});

const SMART = { tags: ["red", "blue"], states: ["inbox", "active", "done"], q: "-fir" };

/** Ada owns two radars and a smart one, edits a third of Bob's, and cannot see his fourth. */
export async function seedWorld(app, ada, bob, size = 120) {
  const ids = {
    alpha: await seedRadar(ada, { name: "Alpha", template: RADARS.alpha }),
    beta: await seedRadar(ada, { name: "Beta", template: RADARS.beta }),
    gamma: await seedRadar(bob, { name: "Gamma", template: RADARS.gamma }),
    hidden: await seedRadar(bob, { name: "Hidden" }),
    smart: (await ada.call("create_smart_radar", { name: "Smart", filter: SMART })).id,
  };
  await grant(app, ids.gamma, ada, "editor");
  const radars = await app.db.selectFrom("radars").selectAll().execute();
  const now = app.now();

  const blips = await transact(app.inPerson(ada), async (change) => {
    const made = [];
    for (const spec of fc.sample(draft, { seed: 3, numRuns: size, unbiased: true })) {
      const { actor } = app.inPerson({ ada, bob }[spec.author]);
      const at = (daysAgo) => ({ ...change, actor, now: () => now - daysAgo * DAY });
      const radar = radars.find(({ id }) => id === ids[spec.radar]);
      const created = await capture(at(spec.daysOld), radar, spec.fields);
      const edited = at(spec.editedLately ? 0.25 : spec.daysOld);
      const blip = await saveBlip(edited, created, { commentCount: spec.commentCount });
      made.push({ ...blip, radar: spec.radar, author: spec.author });
    }
    return made;
  });
  return { ids, now, blips: blips.filter(({ radar }) => radar !== "hidden") };
}

const SPANS = ["2d", "10d", "40d"];
const VALUES = {
  in: Object.keys(RADARS),
  from: ["ada", "bob"],
  template: ["stream", "kanban", "helpdesk"],
  kind: KINDS,
  state: STATES,
  pin: ["pinned", "unpinned"],
  archive: ["archived", "live"],
  tag: TAGS,
  has: ["link", "comment", "attachment"],
  after: SPANS,
  before: SPANS,
  touched: SPANS,
  stale: SPANS,
};

const filter = oneOf(Object.keys(VALUES)).chain((row) =>
  fc.record({
    row: fc.constant(row),
    values: fc.shuffledSubarray(VALUES[row], { minLength: 1, maxLength: 2 }),
    prefix: oneOf(["", "", "", "", "-", "not:"]),
  }),
);
const clause = fc.array(fc.record({ word: oneOf(WORDS), negated: rarely }), {
  minLength: 1,
  maxLength: 2,
});

export const anySearch = fc.record({
  filters: fc.array(filter, { maxLength: 3 }),
  clauses: fc.oneof(fc.constant([]), fc.array(clause, { minLength: 1, maxLength: 2 })),
});

export function spell({ filters, clauses }) {
  const field = (row) => (["state", "pin", "archive"].includes(row) ? "is" : row);
  const either = (options) =>
    options.map(({ word, negated }) => (negated ? `-${word}` : word)).join(" OR ");
  const tokens = filters.map(
    ({ row, values, prefix }) => `${prefix}${field(row)}:${values.join("|")}`,
  );
  return [...tokens, ...clauses.map(either)].join(" ");
}

function passes(blip, row, value, now) {
  const since = now - Number.parseInt(value, 10) * DAY;
  const closed = ["done", "dropped"].includes(blip.state);
  const aged = blip.radar !== "alpha" && closed && blip.activeAt < now - 30 * DAY;
  return {
    in: blip.radar === value,
    from: blip.author === value,
    template: RADARS[blip.radar] === value,
    kind: blip.kind === value,
    state: blip.state === value,
    pin: blip.pinned === (value === "pinned"),
    archive: aged === (value === "archived"),
    tag: blip.tags.includes(value),
    has: { link: !!blip.url || /http:|mailto:/i.test(blip.body), comment: blip.commentCount > 0 }[
      value
    ],
    after: blip.createdAt >= since,
    before: blip.createdAt < since,
    touched: blip.activeAt >= since,
    stale: blip.activeAt < since,
  }[row];
}

function meetsFilters(blip, filters, now) {
  const meets = ({ row, values }) => values.some((value) => passes(blip, row, value, now));
  if (filters.some((token) => token.prefix && meets(token))) return false;
  return Object.keys(VALUES).every((row) => {
    const tokens = filters.filter((token) => token.row === row && !token.prefix);
    if (tokens.length === 0 || ["tag", "has"].includes(row)) return tokens.every(meets);
    const widens = ["in", "from", "template", "kind", "state"].includes(row);
    return widens ? tokens.some(meets) : meets(tokens.at(-1));
  });
}

const textsOf = ({ title, tags, url, body }) => [title ?? "", tags.join(" "), url ?? "", body];
const says = (blip, word) => textsOf(blip).some((text) => text.includes(word));

function rankOf(blip, clauses) {
  if (clauses.length === 0) return blip.pinned ? 0 : 1;
  const wanted = clauses
    .map((options) => options.filter(({ negated }) => !negated))
    .filter((options) => options.length > 0);
  if (wanted.length === 0) return 0;
  const within = (text) => (options) => options.some(({ word }) => text.includes(word));
  if (wanted.every(within(blip.title ?? ""))) return -1;
  const field = textsOf(blip).findIndex((text) => wanted.some(within(text)));
  return field < 0 ? 3 : field;
}

export function isShownBy(radar, blip) {
  if (radar !== "smart") return blip.radar === radar;
  const tagged = blip.tags.some((tag) => SMART.tags.includes(tag));
  return tagged && SMART.states.includes(blip.state) && !says(blip, "fir");
}

/** The matches, in order. */
export function modelSearch({ blips, now }, { filters, clauses }) {
  return blips
    .filter((blip) => meetsFilters(blip, filters, now))
    .filter((blip) =>
      clauses.every((options) => options.some(({ word, negated }) => says(blip, word) !== negated)),
    )
    .sort(
      (a, b) =>
        rankOf(a, clauses) - rankOf(b, clauses) ||
        b.createdAt - a.createdAt ||
        (a.id < b.id ? 1 : -1),
    );
}
