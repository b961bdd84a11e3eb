import fc from "fast-check";
import { expect } from "vitest";
import { textOf } from "../../support/client.ts";
import { test } from "../../support/receiver.ts";
import {
  atLeast,
  cappedRole,
  covers,
  plans,
  ROLES,
  radarRole,
  SCOPES,
  topicRole,
} from "./model.ts";
import { glancesOf, ONLY_REFUSED, PROBES, sweepsOf } from "./probes.ts";
import { buildWorld } from "./world.ts";

const REFUSALS = {
  hidden: /^Not found: no such/,
  "hidden and out of scope": /^Not found: no such|^This connection was not granted/,
  "out of scope": /^This connection was not granted/,
  "link only": /^A public link only lets you read/,
  "role too low":
    /^Only (the owner|its author|a radar's primary|the radar's primary)|^You have read-only access/,
};

const DRAWS = fc.sample(fc.record({ plan: plans, scope: fc.constantFrom(...SCOPES) }), {
  seed: 1,
  numRuns: 12,
});

const GUARDED_TABLES = [
  "topics",
  "topicMembers",
  "radars",
  "radarMembers",
  "blips",
  "comments",
  "reactions",
  "webhooks",
  "receivers",
  "integrations",
  "enrolments",
];

/** The ids of one kind in a world, each with the role that it gives the caller. */
function targetsOf(world, kind) {
  const { topics, radars, portals } = world;
  if (kind === "topic") return topics;
  if (kind === "portal") return portals;
  if (kind.startsWith("misplaced ")) {
    return targetsOf(world, kind.split(" ")[1]).map(({ id }) => ({ id }));
  }
  const byId = radars.map((radar) => ({ ...radar, id: radar[`${kind}Id`] ?? radar.id }));
  if (kind !== "radar or slug") return byId;
  const bySlug = radars
    .filter(({ slug }) => slug)
    .map(({ slug, role, plan, word }) =>
      plan.public === "now" ? { id: slug, role: role ?? "visitor", shows: word } : { id: slug },
    );
  return [...byId, ...bySlug];
}

function verdictOn(role, scope, neededRole, neededScope) {
  if (!covers(scope, neededScope)) return role ? "out of scope" : "hidden and out of scope";
  if (!role) return "hidden";
  if (neededRole === "visitor") return role === "visitor" ? "visited" : "allowed";
  if (role === "visitor") return "link only";
  return atLeast(role, neededRole) ? "allowed" : "role too low";
}

/** All but the writes that would succeed, so nothing may change. */
function probeCalls(world, drawn, [tool, kind, neededRole, neededScope, argsFor]) {
  // Too low a scope would mask the check of the role, so that gets a call of its own.
  const scopes = covers(drawn, neededScope) ? [drawn] : [drawn, neededScope];
  const calls = targetsOf(world, kind).flatMap(({ id, role, shows, ...thing }) =>
    scopes.map((scope) => {
      const verdict = verdictOn(role, scope, neededRole, neededScope);
      return { tool, args: argsFor(id, world.own, thing), scope, verdict, shows };
    }),
  );
  const mayBeAllowed = neededScope === "read" && !ONLY_REFUSED.includes(tool);
  return calls.filter(({ verdict }) => verdict !== "allowed" || mayBeAllowed);
}

function callsFor(world, scope) {
  return [
    ...PROBES.flatMap((probe) => probeCalls(world, scope, probe)),
    ...sweepsOf(world).map(([tool, args]) => ({ tool, args, scope, verdict: "sweep" })),
    ...glancesOf(world).map(([tool, args]) => ({ tool, args, scope, verdict: "allowed" })),
  ];
}

function checkReply({ topics, radars, portals }, { tool, args, verdict, shows }, reply) {
  const text = textOf(reply);
  const label = `${tool} ${JSON.stringify(args)} (${verdict}): ${text}`;
  expect(reply.isError ?? false, label).toBe(verdict in REFUSALS);
  if (verdict in REFUSALS) expect(text, label).toMatch(REFUSALS[verdict]);

  const wordsIn = (things) => things.map(({ word }) => word).filter((word) => text.includes(word));
  const secrets = wordsIn([...topics, ...radars, ...portals].filter(({ role }) => !role));
  expect(secrets, label).toEqual(verdict === "visited" ? [shows] : []);
  if (verdict === "visited") expect(text, label).not.toMatch(/folder|@example/);
  const readable = radars.filter(({ role }) => role);
  if (verdict === "sweep") expect(wordsIn(readable), label).toHaveLength(readable.length);
}

async function checkRoles({ topics, radars }, client, scope) {
  const listedRole = async (tool) => {
    const listed = await client.call(tool, { includeArchived: true });
    return ({ id }) => listed.find((each) => each.id === id)?.role;
  };
  expect(radars.map(await listedRole("list_radars"))).toEqual(
    radars.map(({ role }) => cappedRole(role, scope)),
  );
  expect(topics.map(await listedRole("list_topics"))).toEqual(topics.map(({ role }) => role));
}

/** A hidden topic stays if it cascades to a readable radar, whose readers the caller may list. */
async function removeHidden({ topics, radars, portals }) {
  const addsReaders = ({ plan }) =>
    plan?.cascade === "now" && radars.some(({ role, topic }) => role && topic === plan);
  const hidden = [...radars, ...topics, ...portals].filter(
    (thing) => !thing.role && !addsReaders(thing),
  );
  for (const thing of hidden) await thing.remove();
  return hidden.length;
}

async function contentsOf(db) {
  const rows = GUARDED_TABLES.map((table) => db.selectFrom(table).selectAll().execute());
  return (await Promise.all(rows)).flat().map(JSON.stringify).sort();
}

test.for(DRAWS)(
  "world %#: nothing forbidden is read or changed, and hidden reads as missing",
  async ({ plan, scope }, { app, receiver }) => {
    const world = await buildWorld(app, plan, receiver.url);
    const clients = {};
    for (const each of SCOPES)
      clients[each] = await app.connect(world, { scope: `radars:${each}` });
    const send = (call) => clients[call.scope].raw(call.tool, call.args);
    const calls = callsFor(world, scope);
    const before = await contentsOf(app.db);

    const replies = new Map();
    for (const call of calls) {
      replies.set(call, await send(call));
      checkReply(world, call, replies.get(call));
    }
    await checkRoles(world, clients[scope], scope);
    expect(await contentsOf(app.db)).toEqual(before);

    // Once what was hidden is really missing, the caller must notice nothing.
    if ((await removeHidden(world)) === 0) return;
    for (const call of calls.filter(({ verdict }) => /^(hidden|allowed|sweep)$/.test(verdict))) {
      expect(await send(call), call.tool).toEqual(replies.get(call));
    }
  },
);

test("the worlds hold every scope, role and way in", () => {
  const radars = DRAWS.flatMap(({ plan }) =>
    plan.radars.map((radar) => ({
      role: radarRole(plan, radar),
      ungrouped: radarRole(plan, { ...radar, topic: undefined }),
      public: radar.public,
    })),
  );
  const topicRoles = DRAWS.flatMap(({ plan }) => plan.topics.map(topicRole));

  expect(new Set(DRAWS.map(({ scope }) => scope))).toEqual(new Set(SCOPES));
  expect(new Set(radars.map(({ role }) => role))).toEqual(new Set(ROLES));
  expect(new Set(topicRoles)).toEqual(new Set([undefined, "viewer", "editor", "owner"]));
  expect(radars.some(({ role, ungrouped }) => role && !ungrouped)).toBe(true);
  expect(radars.some((radar) => !radar.role && radar.public === "now")).toBe(true);
});

test("every argument that names something guarded is probed", async ({ ada }) => {
  const probed = PROBES.flatMap(([tool, , , , argsFor]) =>
    Object.entries(argsFor("target", {}, {}))
      .filter(([, value]) => value === "target")
      .map(([name]) => `${tool}.${name}`),
  );
  const taken = (await ada.tools()).flatMap(({ name, inputSchema }) =>
    Object.keys(inputSchema.properties ?? {})
      .filter((argument) =>
        /(radar|blip|comment|topic|webhook|subscription|integration)Id$/i.test(argument),
      )
      .map((argument) => `${name}.${argument}`),
  );

  expect(taken.length).toBeGreaterThan(0);
  const missed = taken.filter((argument) => !probed.includes(argument));
  expect(missed, "each needs a line in probes.ts").toEqual([]);
});
