import fc from "fast-check";
import { expect } from "vitest";
import { MEMORY_TYPES } from "../../../src/workspace/agents/model.ts";
import { memories, seedAgent, test } from "./scene.ts";

const imported = (client, bundle) => seedAgent(client, bundle, "import_agent");

const key = fc.stringMatching(/^[a-z0-9]([a-z0-9-]{0,8}[a-z0-9])?$/);
const text = fc
  .string({
    unit: fc.oneof(
      fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
      fc.constantFrom(...' \n"\\a'),
    ),
    maxLength: 30,
  })
  .filter((value) => value.trim() !== "" && !value.includes("\0"));
const line = text.map((value) => value.trim());
const named = (fields) =>
  fc
    .uniqueArray(fc.record({ name: key, description: line, body: text, ...fields }), {
      selector: ({ name }) => name,
      maxLength: 5,
    })
    .map((items) => items.sort((a, b) => (a.name < b.name ? -1 : 1)));
const plain = { noNullPrototype: true, requiredKeys: [] };

const bundles = fc.record({
  name: line,
  description: line,
  prompt: fc.option(text, { nil: undefined }),
  profiles: fc.record(
    {
      zed: fc.record({ model: text }, plain),
      default: fc.constant({}),
      cursor: fc.record({ model: text, is_background: fc.boolean() }, plain),
    },
    plain,
  ),
  memories: named({ type: fc.constantFrom(...MEMORY_TYPES) }),
  briefs: named({}),
});

test("an export is what was imported, and imports again unchanged", async ({ ada, bob }) => {
  let count = 0;
  await fc.assert(
    fc.asyncProperty(bundles, async (drawn) => {
      const bundle = { ...drawn, slug: `a${count++}` };
      const original = await ada.call("import_agent", bundle);

      const exported = await ada.call("export_agent", { agent: original.id });
      const copy = await bob.call("import_agent", exported);

      expect(exported).toEqual(bundle);
      expect(await bob.call("export_agent", { agent: copy.id })).toEqual(exported);
      expect(copy.primaryHarness).toBe(original.primaryHarness);
    }),
    { seed: 5, numRuns: 30 },
  );
});

test("an import marks its contents, and drops what is permissive or of no use", async ({ ada }) => {
  const scout = await imported(ada, {
    profiles: { Codex: { model: "m", approval_policy: "never" } },
    harnessConfig: {
      codex: { model: "old" },
      gemini: { model: "g" },
      vi: {},
      zed: { x: 1 },
      cursor: 3,
    },
    memories: memories(2, { description: "the very same words" }),
    briefs: [{ name: "api", description: "API", body: "v2" }],
  });

  expect((await scout.call("export_agent")).profiles).toEqual({
    codex: { model: "m" },
    "gemini-cli": { model: "g" },
  });
  const contents = [
    await scout.call("get_agent_prompt"),
    await scout.call("get_agent_brief", { name: "api" }),
    ...(await scout.call("agent_recall")).memories,
  ];
  expect(contents.map(({ source }) => source)).toEqual(Array(4).fill("import"));
  expect(await scout.activity({ kind: "memory" })).toMatchObject([
    { summary: "Imported 2 memories" },
  ]);
});

test("a refused import leaves nothing behind", async ({ ada, scout }) => {
  const brief = { name: "a", description: "a", body: "a" };
  const refusals = [
    [{ slug: "scout" }, "The slug scout is already in use"],
    [{ memories: memories(2, { name: "twin" }) }, "repeats the memory twin"],
    [{ briefs: [brief, brief] }, "repeats the brief a"],
    [{ profiles: { gemini: {}, "gemini-cli": {} } }, "repeats the profile gemini-cli"],
    [{ profiles: { zed: { speed: "x" } } }, 'zed has no setting "speed"'],
    [{ memories: memories(2001) }, "memories must have at most 2000 items"],
    [{ memories: memories(1, { body: "" }) }, "memories[0].body must not be blank"],
  ];
  for (const [bundle, words] of refusals) {
    await expect(imported(ada, { name: "Other", ...bundle })).rejects.toThrow(words);
  }
  expect(await ada.call("list_agents")).toMatchObject([{ id: scout.id }]);
});

test("an export imports up to the body limit, and past it says so", async ({ ada, bob }) => {
  // JSON writes each of these characters as six bytes, so 44 bodies are past 16 MiB.
  const body = "\u0001".repeat(64_000);
  const scout = await imported(ada, { memories: memories(43, { body }) });
  await scout.load();

  const copy = await bob.call("import_agent", await scout.call("export_agent"));
  await scout.remember("more", { body });

  expect(copy.memoryCounts.project).toBe(43);
  await expect(scout.call("export_agent")).rejects.toThrow("past the body limit of 16 MiB");
});
