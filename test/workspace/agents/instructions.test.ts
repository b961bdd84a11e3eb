import { expect } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { deleteBrief } from "../../../src/workspace/agents/briefs/write.ts";
import { setProfile } from "../../../src/workspace/agents/profiles/service.ts";
import { updatePrompt } from "../../../src/workspace/agents/prompts/service.ts";
import { PERSON_ONLY, seedAgent, test } from "./scene.ts";

test("a saved prompt goes live, and the old ones are kept", async ({ ada, scout }) => {
  const saved = await scout.prompt("Be thorough.", 1, { note: "slower" });
  await scout.prompt("Be brief.", 2);

  expect(saved).toEqual({
    version: 2,
    status: "live",
    basedOn: 1,
    note: "slower",
    createdAt: expect.any(String),
    source: "agent",
    author: { id: ada.user.id, name: "ada" },
    harness: "claude-code",
    clientLabel: "test",
  });
  expect(await scout.call("get_agent_prompt", { version: 2 })).toEqual({
    ...saved,
    status: "superseded",
    body: "Be thorough.",
  });
  const listing = { agent: "scout", limit: 2 };
  const versions = await ada.callAllPages("list_agent_prompt_versions", listing, "versions");
  expect(versions.map(({ version, status, body }) => [version, status, body])).toEqual([
    [3, "live", undefined],
    [2, "superseded", undefined],
    [1, "superseded", undefined],
  ]);
});

test("a prompt that is blank, stale or missing is refused", async ({ ada, scout }) => {
  const blank = await seedAgent(ada, { name: "Blank", prompt: undefined });

  await expect(scout.prompt(" ", 1)).rejects.toThrow("body must not be blank");
  await expect(scout.prompt("x", 0)).rejects.toThrow("The live prompt is version 1");
  await expect(scout.call("get_agent_prompt", { version: 2 })).rejects.toThrow("Not found");
  await expect(blank.call("get_agent_prompt")).rejects.toThrow(
    "Not found: this agent has no prompt",
  );
  expect((await blank.prompt("x", 0)).version).toBe(1);
});

test("of simultaneous edits to one version, one wins", async ({ scout }) => {
  const results = await Promise.allSettled(["a", "b", "c"].map((body) => scout.prompt(body, 1)));

  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
    Array(2).fill(expect.stringContaining("The live prompt is version 2")),
  );
});

test("connections save twenty versions a day, and a person any number", async ({
  app,
  ada,
  scout,
}) => {
  for (let live = 1; live < 20; live++) await scout.prompt("x", live);

  await expect(scout.prompt("x", 20)).rejects.toThrow("The limit is 20 prompt versions");
  const byHand = await updatePrompt(app.inPerson(ada), { agent: "scout", body: "x", basedOn: 20 });
  expect(byHand).toMatchObject({ version: 21, source: "human", clientLabel: null });
  app.advanceClock(DAY);
  expect((await scout.prompt("x", 21)).version).toBe(22);
});

test("a profile's settings are replaced whole, and its addendum is kept", async ({
  ada,
  scout,
}) => {
  const set = (args) => scout.call("set_agent_profile", args);
  await set({ harness: "default", expectedRevision: 7 });
  await set({ harness: "Codex_CLI", settings: { model: "m" }, addendum: "Use rg." });

  const replaced = await set({
    harness: "codex",
    settings: { sandbox_mode: "read-only", model: null },
    expectedRevision: 1,
  });

  expect(replaced).toEqual({
    harness: "codex",
    settings: { sandbox_mode: "read-only" },
    addendum: "Use rg.",
    model: null,
    revision: 2,
    updatedAt: expect.any(String),
    updatedBy: { id: ada.user.id, name: "ada" },
  });
  expect(await scout.call("get_agent_profiles")).toMatchObject([replaced, { harness: "default" }]);
  await expect(set({ harness: "codex", expectedRevision: 1 })).rejects.toThrow("is at revision 2");

  const remove = () => scout.call("delete_agent_profile", { harness: "codex.cli" });
  expect(await remove()).toEqual({ removed: "codex" });
  await expect(remove()).rejects.toThrow("Not found: no codex profile");
});

test("a bad harness, key or value is refused by name", async ({ scout }) => {
  const refusals = [
    ["constructor", {}, 'Unknown harness "constructor"'],
    ["cursor", { toString: "x" }, 'cursor has no setting "toString": it takes model, readonly'],
    ["default", { model: "x" }, "it takes none, only an addendum"],
    [
      "claude-code",
      { effort: "ultra" },
      'effort must be one of low, medium, high, xhigh, max, not "ultra"',
    ],
    ["cursor", { readonly: "true" }, "readonly must be one of true, false"],
    ["zed", { model: "x".repeat(401) }, "model must be text of at most 400 characters"],
  ];
  for (const [harness, settings, words] of refusals) {
    await expect(scout.call("set_agent_profile", { harness, settings })).rejects.toThrow(words);
  }
});

test("only a person sets a permissive value", async ({ app, ada, scout }) => {
  const permissive = [
    ["claude-code", { permissionMode: "acceptEdits" }],
    ["claude-code", { tools: "Read, Bash(git *)" }],
    ["codex", { approval_policy: "never" }],
    ["codex", { sandbox_mode: "danger-full-access" }],
    ["cursor", { readonly: false }],
    ["copilot", { tools: "shell(rm)" }],
    ["gemini-cli", { approvalMode: "auto_edit" }],
    ["gemini-cli", { sandbox: false }],
    ["zed", { toolPermissions: "allow" }],
  ];
  for (const [harness, settings] of permissive) {
    const edit = { agent: "scout", harness, settings };
    await expect(scout.call("set_agent_profile", edit)).rejects.toThrow(
      `${PERSON_ONLY}: ask them to set the permissive value ${Object.keys(settings)}`,
    );
    expect((await setProfile(app.inPerson(ada), edit)).settings).toEqual(settings);
  }
});

test("a brief keeps its revisions through a rename", async ({ ada, scout }) => {
  const first = await scout.call("update_agent_brief", {
    name: "prices",
    description: "Costs",
    body: "5",
  });
  const second = await scout.call("update_agent_brief", {
    name: "prices",
    body: "6",
    expectedRevision: 1,
    note: "up",
  });
  await scout.brief("api");

  const renamed = await scout.call("rename_agent_brief", { name: "prices", newName: "plans" });

  const entry = {
    name: "plans",
    description: "Costs",
    revision: 2,
    updatedAt: second.brief.updatedAt,
    newerRevision: null,
  };
  expect([first.created, second.created, renamed]).toEqual([true, false, entry]);
  expect(await scout.call("list_agent_briefs")).toEqual([
    expect.objectContaining({ name: "api" }),
    entry,
  ]);
  expect(await scout.call("get_agent_brief", { name: "plans" })).toEqual({
    ...entry,
    body: "6",
    note: "up",
    source: "agent",
    author: { id: ada.user.id, name: "ada" },
    harness: "claude-code",
    clientLabel: "test",
  });
  expect(await scout.call("get_agent_brief", { name: "plans", revision: 1 })).toMatchObject({
    body: "5",
    newerRevision: 2,
  });
});

test("a brief's refusals say how to go on", async ({ ada, scout }) => {
  await scout.brief("a");
  await scout.brief("b");
  const { session } = await (await seedAgent(ada, { name: "Other" })).load();
  const refusals = [
    ["update_agent_brief", { name: "a", body: "x" }, "already exists, at revision 1"],
    ["update_agent_brief", { name: "c", body: "x" }, "needs a description"],
    ["update_agent_brief", { name: "c", body: "x", expectedRevision: 1 }, "Not found"],
    [
      "update_agent_brief",
      { name: "a", body: "x", expectedRevision: 2 },
      /revision 1.*\n\nFacts on a\./,
    ],
    ["update_agent_brief", { name: "c", body: "é".repeat(8193) }, "at most 16384 bytes"],
    ["update_agent_brief", { name: "c", body: "x", session }, "a session of scout itself"],
    ["rename_agent_brief", { name: "a", newName: "a" }, "already named a"],
    ["rename_agent_brief", { name: "a", newName: "b" }, "A brief named b already exists"],
    ["get_agent_brief", { name: "c" }, "Not found: no such brief"],
    ["get_agent_brief", { name: "a", revision: 2 }, "Not found"],
  ];
  for (const [tool, args, words] of refusals) {
    await expect(scout.call(tool, args)).rejects.toThrow(words);
  }
});

test("an agent holds twenty briefs, and takes forty changes a day", async ({ app, ada, scout }) => {
  for (let i = 0; i < 20; i++) await scout.brief(`a${i}`);
  await expect(scout.brief("more")).rejects.toThrow("at most 20 briefs");
  for (let i = 0; i < 20; i++)
    await scout.call("rename_agent_brief", { name: `a${i}`, newName: `b${i}` });
  await deleteBrief(app.inPerson(ada), "scout", "b0");

  await expect(scout.brief("more")).rejects.toThrow("The limit is 40 brief changes");
  expect(await scout.call("list_agent_briefs")).toHaveLength(19);
  app.advanceClock(DAY);
  expect((await scout.brief("more")).revision).toBe(1);
});
