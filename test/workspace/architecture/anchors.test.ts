import fc from "fast-check";
import { expect } from "vitest";
import { parseMarkers, render, sourceOf } from "../../../src/workspace/architecture/markers.ts";
import { getBlip, UNUSED_ID } from "../scene.ts";
import { seedArchitecture, test } from "./scene.ts";

test("an anchor marks the page, and only acceptance changes how it reads", async ({
  ada,
  system,
}) => {
  const pageId = await system.page("# Storage\n\nWe use MySQL here.");
  const anchors = [
    { quote: "MySQL", with: 'a "b" | c\\' },
    { quote: "Storage", with: "" },
  ];

  const result = await system.call("propose_adr", { title: "Move", rationale: "Why", anchors });

  const { id } = result.adr;
  const source = `# :amend[Storage]{adr=${id} with=""}\n\nWe use :amend[MySQL]{adr=${id} with="a \\"b\\" \\| c\\\\"} here.`;
  expect(result.anchors).toEqual(anchors.map((anchor) => ({ pageId, ...anchor })));
  expect(await system.text()).toBe("# Storage\n\nWe use MySQL here.");

  await system.decide(id, "accept");
  expect(await system.text()).toBe('# \n\nWe use a "b" | c\\ here.');
  expect(await system.text("written")).toBe("# Storage\n\nWe use MySQL here.");
  expect(await system.text("source")).toBe(source);
  expect(await getBlip(ada, pageId)).toMatchObject({ title: "Storage", body: source });

  await system.decide(id, "repeal");
  expect(await system.text()).toBe("# Storage\n\nWe use MySQL here.");
});

test("a held passage is reworded again only by a successor", async ({ system }) => {
  await system.page("We use MySQL.");
  await system.decide(await system.reword("MySQL", "Oracle"), "reject");
  const first = await system.reword("MySQL", "Postgres");
  await expect(system.reword("MySQL", "SQLite")).rejects.toThrow(
    /ADR-0002 .* decide that one first \(quote_overlaps\)/,
  );
  await system.decide(first, "accept");
  await expect(system.reword("MySQL", "SQLite")).rejects.toThrow(
    /ADR-0002 .* supersedes \(quote_overlaps\)/,
  );

  const second = await system.reword("MySQL", "SQLite", { supersedes: first });

  expect(await system.text()).toBe("We use Postgres.");
  await system.decide(second, "accept");
  expect(await system.text()).toBe("We use SQLite.");
  expect(await system.text("source")).toMatch(/^We use :amend\[MySQL\](\{[^}]+\}){3}\.$/);
  await system.decide(second, "repeal");
  expect(await system.text()).toBe("We use MySQL.");
});

test("part of a marker, or its replacement, cannot be quoted", async ({ system }) => {
  await system.page("We use MySQL 5 in production.");
  await system.reword("MySQL 5", "Postgres 17");

  for (const quote of ["MySQL", "use MySQL", "use MySQL 5 in"]) {
    await expect(system.reword(quote, "x")).rejects.toThrow(/ADR-0001.*\(quote_overlaps\)/);
  }
  await expect(system.reword("Postgres", "x")).rejects.toThrow(
    /ADR-0001.*"MySQL 5" \(quote_in_amendment\)/,
  );
  await expect(system.reword("amend", "x")).rejects.toThrow("(quote_not_found)");
});

test("code, link targets and another letter case are no match", async ({ system }) => {
  const decoys = [
    "Redis and `redis`",
    "```\r\nredis\r\n```",
    '[docs](/a_(b)/redis "redis") [docs][redis] <https://example.com/redis>',
    "[redis]: /redis",
  ].join("\r\n\r\n");
  await system.page(`${decoys}\r\n\r\n[cache](/x) a | b`);

  for (const quote of ["redis", "[cache", "a | b", "`redis`", "Redis\nand", " "]) {
    await expect(system.reword(quote, "x")).rejects.toThrow("(quote_not_found)");
  }
  await system.decide(await system.reword("cache", "store"), "accept");

  expect(await system.text()).toBe(`${decoys}\r\n\r\n[store](/x) a | b`);
});

test("repeats are listed, and picked by page and occurrence", async ({ system, other }) => {
  const pageId = await system.page("one queue, two queue, three queue", { title: "Jobs" });
  const second = await system.page("the last queue");

  await expect(system.reword("queue", "bus", { occurrence: 1 })).rejects.toThrow(
    new RegExp(
      `4 times.*${pageId} "Jobs", occurrence 2.*${second}, occurrence 0, in "the last queue" \\(quote_ambiguous\\)`,
    ),
  );
  await expect(system.reword("queue", "bus", { pageId })).rejects.toThrow("(quote_ambiguous)");
  for (const choice of [{ occurrence: 3 }, { occurrence: 0, seen: 2 }]) {
    await expect(system.reword("queue", "bus", { pageId, ...choice })).rejects.toThrow(
      "(quote_moved)",
    );
  }
  await expect(other.reword("queue", "bus", { pageId })).rejects.toThrow(
    "no such charter page on this radar",
  );

  const anchors = [
    { quote: "queue", with: "bus", pageId, occurrence: 0, seen: 3 },
    { quote: "queue", with: "log", pageId, occurrence: 2, seen: 3 },
    { quote: "queue", with: "word", pageId: second },
  ];
  await system.decide(await system.propose({ anchors }), "accept");

  expect((await system.read()).charter).toMatchObject([
    { markdown: "one bus, two queue, three log" },
    { markdown: "the last word" },
  ]);
});

test("a refused proposal leaves nothing behind", async ({ system }) => {
  await system.page("alpha bravo");
  await system.page(`charlie ${"x".repeat(99_950)}`);
  await system.page(`delta{adr=${UNUSED_ID} with="typed"}`);
  const before = await system.read({ view: "source" });
  const refusals = [
    [{ quote: "zulu" }, "(quote_not_found)"],
    [{ quote: "alpha" }, "another anchor of this proposal: merge them (quote_overlaps)"],
    [{ quote: "charlie" }, /past 100,000 characters.*\(page_too_long\)/],
    [{ quote: "delta" }, "reads as part of a marker"],
    [{ quote: "bravo", with: "two\nlines" }, "anchors[1].with must be one line"],
  ];

  for (const [second, words] of refusals) {
    const anchors = [
      { quote: "alpha", with: "x" },
      { with: "y", ...second },
    ];
    await expect(system.propose({ anchors })).rejects.toThrow(words);
  }

  expect(await system.read({ view: "source" })).toEqual(before);
});

const GROUP = `{adr=${UNUSED_ID} with="`;
const SYNTAX = [
  ...'\\"|`[]{}() ',
  "```",
  '"}',
  "$&",
  ":amend[",
  ":amend[x]",
  GROUP,
  "\u2028",
  "😀",
  "w",
];
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
const replacement = fc.oneof(
  textOf(SYNTAX, 12),
  fc.string({ unit: "binary", maxLength: 40 }).map((text) => text.replace(/[\0\r\n]/g, "")),
);

test("any replacement survives, even beside stray backticks", async ({ ada }) => {
  const survives = fc.asyncProperty(replacement, replacement, async (first, second) => {
    const system = await seedArchitecture(ada);
    await system.page("a ` one | two `` b");
    const anchors = [
      { quote: "one", with: first },
      { quote: "two", with: second },
    ];

    await system.decide(await system.propose({ anchors }), "accept");

    expect(await system.text()).toBe(`a \` ${first} | ${second} \`\` b`);
  });
  await fc.assert(survives, { seed: 1, numRuns: 30 });
});

test("no proposal or decision changes the written view", async ({ ada }) => {
  const words = ["red", "green", "red green", "een"];
  const noise = [" ", "\n", "\r\n\r\n", "`", "\n```\n", "[", "](", ")", ":amend[", '"}', "\\"];
  const step = fc.record({
    quote: fc.constantFrom(...words),
    text: replacement,
    occurrence: fc.nat(1),
    succeeds: fc.boolean(),
    decisions: fc.constantFrom([], ["accept"], ["reject"], ["accept", "repeal"]),
  });
  const steps = fc.array(step, { minLength: 3, maxLength: 6 });
  let marked = 0;

  const unchanged = fc.asyncProperty(
    textOf([...words, ...noise], 30),
    steps,
    async (tail, history) => {
      const system = await seedArchitecture(ada);
      const body = `red green ${tail}`;
      const pageId = await system.page(body);
      let inForce: string | undefined;
      for (const { quote, text, occurrence, succeeds, decisions } of history) {
        const supersedes = succeeds ? inForce : undefined;
        const id = await system
          .reword(quote, text, { pageId, occurrence, supersedes })
          .catch(({ message }) => void expect(message).toMatch(/\(quote_\w+\)\.$/));
        if (!id) continue;
        marked++;
        for (const decision of decisions) await system.decide(id, decision);
        if (decisions[0] === "accept") inForce = decisions.length === 1 ? id : undefined;
        expect(await system.text("written")).toBe(body);
      }
    },
  );

  await fc.assert(unchanged, { seed: 1, numRuns: 20 });
  expect(marked).toBeGreaterThan(20);
});

test("the parser takes any text apart without losing a character", () => {
  const bodies = textOf([...SYNTAX, "\n", "\n\n", `:amend[x]${GROUP}`, `:amend[x]${GROUP}y"}`], 40);
  const lossless = fc.property(bodies, (body) => {
    expect(render(parseMarkers(body), sourceOf)).toBe(body);
  });
  fc.assert(lossless, { seed: 1, numRuns: 2000 });
});

// Twenty times the longest page: quadratic work would not end within the test's time limit.
test("the parser gets through endless unfinished syntax", () => {
  const units = [":amend[", ":amend[x", `:amend[x]${GROUP}`, `${GROUP}"}`, "\\\\", "` ``", "\n "];
  for (const unit of units) {
    const body = `:amend[x]${GROUP}${unit.repeat(2_000_000 / unit.length)}`;
    expect(render(parseMarkers(body), sourceOf) === body).toBe(true);
  }
});
