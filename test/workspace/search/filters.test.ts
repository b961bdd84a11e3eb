import { describe, expect } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { test } from "../../support/app.ts";
import { grant, NO_RADAR, seedBlip, seedRadar, UNUSED_ID } from "../scene.ts";

const search = (client, query, more = {}) => client.call("search_blips", { query, ...more });
const found = async (...args) => (await search(...args)).blips.map(({ id }) => id);

describe("free text", () => {
  test("finds stems, phrases and alternatives, and leaves out a negated word", async ({ ada }) => {
    const radar = await seedRadar(ada);
    const shoes = await seedBlip(ada, radar, "Running shoes are on sale");
    const boots = await seedBlip(ada, radar, "The sale on boots runs until May");

    expect(await found(ada, "RUN")).toEqual([boots, shoes]);
    expect(await found(ada, "run shoe")).toEqual([shoes]);
    expect(await found(ada, '"on sale"')).toEqual([shoes]);
    expect(await found(ada, "“sale on”")).toEqual([boots]);
    expect(await found(ada, "shoes OR boots")).toEqual([boots, shoes]);
    expect(await found(ada, "sale -boots")).toEqual([shoes]);
    expect(await found(ada, "-shoes")).toEqual([boots]);
  });

  test("an unknown prefix, or a filter in quotes, is text", async ({ ada }) => {
    const radar = await seedRadar(ada);
    const blip = await seedBlip(ada, radar, "status: fine, tag: none https://example.com/a");

    for (const query of ["status:fine", "https://example.com/a", '"tag:none"']) {
      expect(await search(ada, query)).toMatchObject({ blips: [{ id: blip }], filters: [] });
    }
  });

  test("ranks title, tags, URL and body in that order, whatever is pinned", async ({ ada }) => {
    const radar = await seedRadar(ada);
    const both = await seedBlip(ada, radar, { title: "Oak table" });
    const title = await seedBlip(ada, radar, { title: "Oak", body: "table" });
    const tags = await seedBlip(ada, radar, { tags: ["oak"], body: "table" });
    const url = await seedBlip(ada, radar, { url: "https://example.com/oak", body: "table" });
    const pinned = await seedBlip(ada, radar, { body: "oak table, oak table", pinned: true });
    const newest = await seedBlip(ada, radar, "oak table");

    expect(await search(ada, "oak table")).toMatchObject({ ranking: "relevance" });
    expect(await found(ada, "oak table")).toEqual([both, title, tags, url, newest, pinned]);
    expect(await search(ada)).toMatchObject({ ranking: "recent", radarsSearched: 1 });
    expect(await found(ada)).toEqual([pinned, newest, url, tags, title, both]);
  });
});

describe("names", () => {
  test("resolve by id, else exactly, else by every substring match", async ({ ada }) => {
    const home = await seedRadar(ada, { name: "Home" });
    const homework = await seedRadar(ada, { name: "Home work" });
    const [inHome, inHomework] = [await seedBlip(ada, home), await seedBlip(ada, homework)];

    expect(await found(ada, "IN:HOME")).toEqual([inHome]);
    expect(await found(ada, 'in:"home work"')).toEqual([inHomework]);
    expect(await found(ada, "in:home-work")).toEqual([inHomework]);
    expect(await found(ada, `in:${home.toUpperCase()}`)).toEqual([inHome]);
    expect(await search(ada, "in:hom")).toMatchObject({
      blips: [{ id: inHomework }, { id: inHome }],
      filters: [{ field: "in", raw: "in:hom", resolved: true, label: "Home, Home work" }],
      radarsSearched: 2,
    });
  });

  test("topic: means the radars that are in it now", async ({ ada }) => {
    const { id: topicId } = await ada.call("create_topic", { name: "Home life" });
    const radarId = await seedRadar(ada, { topicId });
    const [inside, outside] = [
      await seedBlip(ada, radarId),
      await seedBlip(ada, await seedRadar(ada)),
    ];

    expect(await found(ada, "topic:home-life")).toEqual([inside]);
    expect(await found(ada, `-topic:${topicId}`)).toEqual([outside]);
    await ada.call("set_radar_topic", { radarId, topicId: null });
    expect(await search(ada, "topic:home")).toMatchObject({
      blips: [],
      filters: [{ resolved: true, label: "Home life" }],
    });
  });

  test("a hidden radar or person reads exactly as a missing one", async ({ app, ada }) => {
    await seedRadar(ada, { name: "Garden" });
    const query = "in:gardens from:cleo topic:plans";
    const missing = await search(ada, query);
    await seedRadar(await app.signUp("cleo"), { name: "Gardens" });

    expect(await search(ada, query)).toEqual(missing);
    expect(missing.problems).toHaveLength(3);
    expect(missing.problems[0]).toEqual({
      raw: "in:gardens",
      message: 'No radar that you can see matches "gardens": search_suggestions lists the names.',
      suggestions: ["Garden"],
    });
  });

  test("from: knows those who share a radar, and its exclusion keeps authorless blips", async ({
    app,
    ada,
    bob,
  }) => {
    const radar = await seedRadar(ada);
    await grant(app, radar, bob, "editor");
    const [hers, his] = [await seedBlip(ada, radar), await seedBlip(bob, radar)];

    for (const who of ["Bob", "bob@example.com", bob.user.id]) {
      expect(await found(ada, `from:${who}`)).toEqual([his]);
    }
    await app.db.deleteFrom("users").where("id", "=", bob.user.id).execute();
    expect(await found(ada, "-from:ada")).toEqual([his]);
    expect(await found(ada, "from:ada")).toEqual([hers]);
  });
});

describe("problems", () => {
  const CASES = [
    ["tag:", "tag: needs a value"],
    ["tag:a|", "tag: needs a value"],
    ["tag:###", "A tag needs a letter or a digit."],
    ["is:finished", "is: takes one of inbox, active"],
    ["has:constructor", "has: takes one of link, attachment, comment."],
    ["kind:memo", "kind: takes one of note"],
    ["template:grid", "template: takes one of stream"],
    ["after:2027-02-30", '"2027-02-30" is not a date'],
    ["stale:99999999999y", "is not a date"],
    ["-in:nowhere", 'No radar that you can see matches "nowhere"'],
    ["in:saved", '"saved" is a smart radar'],
    ["not:milk", "not: must be followed by a filter"],
    ["not:status:open", "not: must be followed by a filter"],
    [`tag:${"a".repeat(161)}`, "at most 160 characters"],
    [`tag:${Array(33).fill("a").join("|")}`, "at most 32 alternatives"],
    ["tag:a ".repeat(33), "at most 32 tag: filters"],
  ];

  test("give no blips rather than skip the filter", async ({ ada }) => {
    await seedBlip(ada, await seedRadar(ada), "milk #a");
    await ada.call("create_smart_radar", { name: "Saved", filter: { tags: ["a"] } });

    for (const [query, words] of CASES) {
      expect(await search(ada, `milk ${query}`), query).toMatchObject({
        blips: [],
        nextCursor: null,
        unresolved: true,
        radarsSearched: 0,
        problems: [{ raw: query.split(" ")[0], message: expect.stringContaining(words) }],
      });
    }
    const atTheLimits = `tag:${Array(32).fill("a").join("|")} ${"tag:a ".repeat(31)}`;
    expect(await found(ada, atTheLimits)).toHaveLength(1);
  });

  test("an unreadable radar argument, or a long query, is refused", async ({ ada, bob }) => {
    for (const id of [await seedRadar(bob), UNUSED_ID]) {
      await expect(search(ada, "", { radarId: id })).rejects.toThrow(NO_RADAR);
      await expect(search(ada, "", { preferRadarId: id })).rejects.toThrow(NO_RADAR);
    }
    await expect(search(ada, "a".repeat(501))).rejects.toThrow("query must have at most 500");
  });
});

describe("cursors", () => {
  test("belong to their query, though the limit may change", async ({ ada }) => {
    const radarId = await seedRadar(ada);
    for (let i = 0; i < 3; i++) await seedBlip(ada, radarId);
    const { nextCursor: cursor } = await search(ada, "note", { limit: 1 });

    expect(cursor).toMatch(/^[\w-]{1,1024}$/);
    expect(await found(ada, "note", { cursor })).toHaveLength(2);
    for (const change of [{ query: "a" }, { radarId }, { state: "inbox" }, { cursor: "junk" }]) {
      await expect(search(ada, "note", { cursor, ...change })).rejects.toThrow(
        "cursor is not valid",
      );
    }
  });

  test("keep a span where the first page put it", async ({ app, ada }) => {
    const radar = await seedRadar(ada);
    const older = await seedBlip(ada, radar);
    await seedBlip(ada, radar);
    const { nextCursor: cursor } = await search(ada, "after:1d", { limit: 1 });
    app.advanceClock(2 * DAY);

    expect(await found(ada, "after:1d", { cursor })).toEqual([older]);
    expect(await found(ada, "after:1d")).toEqual([]);
  });
});

test("a preferred radar's matches come first and are named", async ({ ada }) => {
  const [work, home] = [await seedRadar(ada, { name: "Work" }), await seedRadar(ada)];
  const preferred = await seedBlip(ada, work, "invoice");
  const other = await seedBlip(ada, home, { title: "Invoice" });

  expect(await search(ada, "invoice", { preferRadarId: work })).toMatchObject({
    blips: [{ id: preferred }, { id: other }],
    preferredRadar: { id: work, name: "Work" },
    preferredBlipIds: [preferred],
    radarsSearched: 2,
  });
});

test("suggestions list what the filters would resolve", async ({ app, ada, bob }) => {
  const [zoo, apples] = [
    await seedRadar(ada, { name: "Zoo" }),
    await seedRadar(bob, { name: "apple pie" }),
  ];
  await grant(app, apples, ada, "viewer");
  await seedBlip(bob, apples);
  await seedBlip(bob, await seedRadar(bob));
  await seedRadar(await app.signUp("cleo"));
  await ada.call("create_smart_radar", { name: "Saved", filter: { tags: ["a"] } });
  const reader = await app.connect(ada, { scope: "radars:read" });

  const { values, ...names } = await reader.call("search_suggestions");
  expect(names).toEqual({
    radars: [
      { id: apples, name: "apple pie", slug: "apple-pie" },
      { id: zoo, name: "Zoo", slug: "zoo" },
    ],
    topics: [],
    people: [ada, bob].map(({ user: { id, name, email } }) => ({ id, name, email })),
    corpus: { radars: 2, blips: 1 },
  });
  expect(Object.keys(values)).toEqual(["has", "is", "kind", "template"]);
  for (const [field, words] of Object.entries(values)) {
    expect(await search(reader, `${field}:${words.join("|")}`)).not.toHaveProperty("problems");
  }
});
