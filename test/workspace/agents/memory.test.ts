import { expect } from "vitest";
import { DAY, HOUR } from "../../../src/platform/clock.ts";
import {
  copyMemoryToRadar,
  listForgotten,
  restoreMemory,
} from "../../../src/workspace/agents/memory/curation.ts";
import { remember } from "../../../src/workspace/agents/memory/write.ts";
import { getBlip, seedRadar, UNUSED_ID } from "../scene.ts";
import { handOver, memories, seedAgent, test } from "./scene.ts";

test("a memory is created, replaced and added to", async ({ ada, scout }) => {
  const draft = {
    name: "tabs",
    type: "user",
    description: "Indentation",
    body: "See [[style]], [[style]] @ada #x",
  };
  const { memory, created } = await scout.call("agent_remember", draft);
  const revise = (args) => scout.call("agent_remember", { name: "tabs", ...args });

  const updated = await revise({
    mode: "update",
    body: "Tabs.",
    expectedRevision: 1,
    type: "feedback",
  });
  const appended = await revise({ mode: "append", body: "Width 4.", description: "Tabs" });

  expect([created, updated.created]).toEqual([true, false]);
  expect(memory).toEqual({
    ...draft,
    id: memory.id,
    pinned: false,
    revision: 1,
    collaborator: false,
    forgotten: false,
    forgottenAt: null,
    links: ["style"],
    createdAt: expect.any(String),
    updatedAt: memory.createdAt,
    source: "agent",
    author: { id: ada.user.id, name: "ada" },
    harness: "claude-code",
    clientLabel: "test",
  });
  expect(appended.memory).toMatchObject({
    id: memory.id,
    revision: 3,
    type: "feedback",
    description: "Tabs",
    body: `Tabs.\n\n**${appended.memory.updatedAt.slice(0, 10)}** Width 4.`,
  });
  expect(await scout.call("agent_recall")).toEqual({
    memories: [appended.memory],
    total: 1,
    nextCursor: null,
  });
  expect([await scout.recall({ query: "width" }), await scout.recall({ query: "style" })]).toEqual([
    ["tabs"],
    [],
  ]);
});

test("a refused write says how to go on, and changes nothing", async ({ ada, scout }) => {
  const before = await scout.remember("a", { body: "x".repeat(63_990) });
  const { session } = await (await seedAgent(ada, { name: "Other" })).load();
  const refusals = [
    ["a", {}, "A memory named a already exists, at revision 1"],
    ["b", { type: undefined }, "needs a type and a description"],
    ["B", {}, "name must be 1 to 64 of"],
    ["b", { mode: "append" }, "Not found: no such memory"],
    ["a", { mode: "update" }, "needs expectedRevision"],
    ["a", { mode: "update", expectedRevision: 2 }, /now at revision 1.*\n\nxxx/],
    ["a", { mode: "append" }, "past 64000 characters"],
    ["b", { session }, "a session of scout itself"],
    ["b", { pinned: true }, "Only the person can do this"],
  ];
  for (const [name, args, words] of refusals) {
    await expect(scout.remember(name, args)).rejects.toThrow(words);
  }
  expect((await scout.call("agent_recall")).memories).toEqual([before]);
});

test("a near-copy is refused, naming up to three, unless it is meant", async ({ scout }) => {
  await scout.remember("deploy-to-staging", { description: "one two three four" });
  for (const name of ["w", "x", "y", "z"]) {
    await scout.remember(name, { description: "Prefers short answers", allowSimilar: true });
  }

  await expect(scout.remember("deploy-to-staging-by-hand", { description: "v" })).rejects.toThrow(
    "very similar to deploy-to-staging:",
  );
  await expect(
    scout.remember("v", { description: "prefers SHORT answers, always" }),
  ).rejects.toThrow("very similar to w, x, y:");
  expect((await scout.remember("deploy-to-production", { description: "v" })).revision).toBe(1);
});

test("recall filters, sorts and pages", async ({ app, ada, bob }) => {
  const scout = await seedAgent(
    ada,
    { memories: memories(1, { type: "reference" }) },
    "import_agent",
  );
  const theirs = await handOver(app, scout, bob, { memory: "edit" });
  await Promise.all([scout.load(), theirs.load()]);
  await scout.remember("b", { type: "user" });
  await theirs.remember("c", { type: "feedback" });
  await remember(app.inPerson(ada), {
    agent: "scout",
    mode: "create",
    ...memories(1, { name: "a", description: "a" })[0],
  });
  const cases = [
    [{}, ["a", "c", "b", "m0"]],
    [{ sort: "name" }, ["a", "b", "c", "m0"]],
    [{ sort: "type" }, ["c", "b", "a", "m0"]],
    [{ type: "user" }, ["b"]],
    [{ writtenBy: "agent" }, ["c", "b"]],
    [{ writtenBy: "people" }, ["a"]],
    [{ writtenBy: "import" }, ["m0"]],
    [{ writtenBy: "collaborators" }, ["c"]],
    [{ name: "b", query: "nothing" }, ["b"]],
    [{ name: "No Such" }, []],
  ];
  for (const [filters, names] of cases)
    expect(await scout.recall({ ...filters, limit: 1 })).toEqual(names);

  const { nextCursor: cursor, total } = await scout.call("agent_recall", { limit: 1 });
  expect(total).toBe(4);
  await expect(scout.recall({ sort: "size" })).rejects.toThrow("sort must be one of");
  await expect(scout.call("agent_recall", { cursor, sort: "name" })).rejects.toThrow(
    "cursor is not valid",
  );
});

test("a query ranks names over bodies, and rare words over common ones", async ({ scout }) => {
  await scout.remember("lunch", { body: "The café is the best." });
  await scout.remember("deploys", { body: "The script." });
  await scout.remember("fridays", { body: "Never deploy at the weekend." });
  await scout.remember("unrelated", { body: "Nothing." });

  expect(await scout.recall({ query: "deploying", sort: "name", limit: 1 })).toEqual([
    "deploys",
    "fridays",
  ]);
  expect((await scout.recall({ query: "where is the CAFE?" }))[0]).toBe("lunch");
  expect(await scout.recall({ query: "%_'" })).toEqual([]);
  const long = Array.from({ length: 100 }, (_, i) => `w${i}`).join(" ");
  expect(await scout.recall({ query: `weekend ${long}` })).toEqual(["fridays"]);
});

test("forgetting frees the name, and a person has thirty days to undo it", async ({
  app,
  ada,
  scout,
}) => {
  const person = app.inPerson(ada);
  const forget = (which) => scout.call("agent_forget", { reason: "outdated", ...which });
  const first = await scout.remember("a");

  expect(await forget({ name: "a" })).toEqual({
    ...first,
    forgotten: true,
    forgottenAt: expect.any(String),
  });
  await expect(forget({ id: first.id })).rejects.toThrow("Not found: no such memory");
  await expect(forget({})).rejects.toThrow("pass its name or its id");
  expect([await scout.recall(), await scout.recall({ query: "about" })]).toEqual([[], []]);
  expect((await scout.call("export_agent")).memories).toEqual([]);

  const second = await scout.remember("a");
  await expect(restoreMemory(person, "scout", first.id)).rejects.toThrow("already exists");
  await expect(forget({ name: "a", id: UNUSED_ID })).rejects.toThrow("Not found");
  await forget({ id: second.id });
  app.advanceClock(29 * DAY);
  await app.runJobs();
  await restoreMemory(person, "scout", first.id);
  expect((await scout.call("agent_recall")).memories).toEqual([first]);
  expect(await listForgotten(person, "scout")).toMatchObject([{ id: second.id }]);

  app.advanceClock(2 * DAY);
  await expect(restoreMemory(person, "scout", second.id)).rejects.toThrow("in the last 30 days");
  await app.runJobs();
  expect(await app.db.selectFrom("agentMemories").select("id").execute()).toEqual([
    { id: first.id },
  ]);
  expect(await app.db.selectFrom("agentSessions").select("id").execute()).toEqual([]);
});

test("a session makes 120 memory changes an hour", async ({ app, scout }) => {
  for (let i = 0; i < 119; i++) await scout.remember(`m${i}`);
  await scout.call("agent_forget", { name: "m0", reason: "x" });

  await expect(scout.remember("more")).rejects.toThrow(/The limit is 120 .* try again in \d+ min/);
  const [{ memoryChanges }] = await scout.activity({ kind: "sessions" });
  expect(memoryChanges.map(({ name }) => name)).toEqual(memories(50).map(({ name }) => name));
  app.advanceClock(HOUR);
  expect((await scout.remember("more")).revision).toBe(1);
});

test("an agent holds 2,000 live memories", async ({ ada }) => {
  const full = await seedAgent(ada, { memories: memories(2000) }, "import_agent");
  await full.load();

  await expect(full.remember("more")).rejects.toThrow("at most 2000 memories");
  await full.call("agent_forget", { name: "m7", reason: "x" });
  await full.remember("more");
  expect((await full.call("agent_recall", { query: "text" })).total).toBe(1999);
});

test("a person copies a memory to a radar, where it mentions nobody", async ({
  app,
  ada,
  scout,
}) => {
  await scout.remember("a", { description: "Lesson", body: "Ask @scout." });
  const copying = { agent: "scout", name: "a", radarId: await seedRadar(ada) };

  const blip = await getBlip(ada, (await copyMemoryToRadar(app.inPerson(ada), copying)).id);

  expect(blip).toMatchObject({ title: "Lesson", body: "Ask @scout." });
  expect(blip.mentions).toBeUndefined();
});
