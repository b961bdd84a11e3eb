import { expect } from "vitest";
import { test } from "../support/app.ts";
import { bodiesOn, editBlip, getBlip, seedBlip, seedComment, seedRadar } from "./scene.ts";

test("a summary cuts a long body and points at the rest", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const short = await seedBlip(ada, radarId, "x".repeat(1200));
  const long = await seedBlip(ada, radarId, {
    body: "y".repeat(1201),
    title: "Long",
    supersedes: short,
  });
  await seedComment(ada, long);
  const common = {
    radarId,
    kind: "essay",
    state: "inbox",
    url: null,
    tags: [],
    pinned: false,
    dueAt: null,
    createdAt: expect.any(String),
    reminder: null,
    attachments: [],
  };

  expect((await ada.call("read_radar", { radarId })).blips).toEqual([
    {
      ...common,
      id: long,
      title: "Long",
      body: `${"y".repeat(1200)}…`,
      bodyTruncated: true,
      fullBodyVia: "get_blip",
      supersedes: short,
      commentCount: 1,
      commentsVia: "list_comments",
    },
    {
      ...common,
      id: short,
      title: null,
      body: "x".repeat(1200),
      supersededBy: { id: long, title: "Long" },
    },
  ]);
  expect((await getBlip(ada, long)).body).toHaveLength(1201);
});

test.for([
  ["kanban", "backlog", "done", ["pinned", "a2", "z2", "a1", "z1", "laneless"]],
  ["reading", "unread", "finished", ["pinned", "a1", "a2", "z1", "z2", "laneless"]],
  ["decisions", "proposed", "rejected", ["pinned", "a2", "a1", "z2", "z1", "laneless"]],
])("a %s radar keeps its order across pages", async ([template, a, z, order], { ada }) => {
  const radarId = await seedRadar(ada);
  await seedBlip(ada, radarId, { body: "laneless", tags: ["all"] });
  await ada.call("update_radar", { radarId, template });
  for (const [body, status] of Object.entries({ z1: z, pinned: z, a1: a, z2: z, a2: a })) {
    await seedBlip(ada, radarId, { body, status, pinned: body === "pinned", tags: ["all"] });
  }

  for (const filters of [{}, { limit: 1 }, { limit: 2, tag: "all" }]) {
    expect(await bodiesOn(ada, radarId, filters)).toEqual(order);
  }
});

test("filters all apply, and the counts ignore them", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "discussion" });
  await seedBlip(ada, radarId, { body: "apples", tags: ["fruit", "red"] });
  await seedBlip(ada, radarId, { body: "pears", tags: ["fruit"], kind: "task", state: "done" });
  await seedBlip(ada, radarId, { body: "leeks", tags: ["green"], state: "later" });
  const cases = [
    [{ tag: "#Fruit" }, ["pears", "apples"]],
    [{ tag: "fruit", state: "active" }, ["apples"]],
    [{ tag: "!" }, []],
    [{ states: ["done", "later"] }, ["leeks", "pears"]],
    [{ states: ["done", "later"], state: "active" }, []],
    [{ kind: "task" }, ["pears"]],
    [{ status: "open" }, ["leeks", "apples"]],
    [{ status: "open", q: "fruit" }, ["apples"]],
  ];
  for (const [filters, bodies] of cases)
    expect(await bodiesOn(ada, radarId, filters)).toEqual(bodies);

  expect(await ada.call("read_radar", { radarId, kind: "task" })).toMatchObject({
    radar: { blipCount: 3 },
    lanes: [
      { id: "open", label: "Open", impliesState: "active", count: 2 },
      { id: "resolved", count: 1 },
    ],
    tags: [
      { tag: "fruit", count: 2 },
      { tag: "green", count: 1 },
      { tag: "red", count: 1 },
    ],
    states: { inbox: 0, active: 1, later: 1, done: 1, dropped: 0 },
  });
});

test("a later page has no counts, and is not shifted by new blips", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "discussion" });
  for (const body of ["1", "2", "3"]) await seedBlip(ada, radarId, body);
  const { nextCursor } = await ada.call("read_radar", { radarId, limit: 2 });
  await seedBlip(ada, radarId, "4");

  const page = await ada.call("read_radar", { radarId, limit: 2, cursor: nextCursor });

  expect(nextCursor).toMatch(/^[\w-]+$/);
  expect(Object.keys(page)).toEqual(["radar", "lanes", "blips", "nextCursor", "note"]);
  expect(page).toMatchObject({ blips: [{ body: "1" }], nextCursor: null });
  expect(page.lanes[0]).toEqual({ id: "open", label: "Open", impliesState: "active" });
  for (const misuse of [{ cursor: "nonsense" }, { cursor: nextCursor, sort: "updated" }]) {
    await expect(ada.call("read_radar", { radarId, ...misuse })).rejects.toThrow(
      "That cursor is not valid",
    );
  }
});

test("syncing reads the oldest update first, whatever is pinned", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const edited = await seedBlip(ada, radarId, "edited");
  const { updatedAt } = await getBlip(ada, await seedBlip(ada, radarId, "plain"));
  await seedBlip(ada, radarId, { body: "pinned", pinned: true });
  await editBlip(ada, edited, { state: "done" });

  expect(await bodiesOn(ada, radarId, { sort: "updated", limit: 1 })).toEqual([
    "plain",
    "pinned",
    "edited",
  ]);
  expect(await bodiesOn(ada, radarId, { updatedSince: updatedAt, limit: 1 })).toEqual([
    "pinned",
    "edited",
  ]);
});

test("list_tags adds up every radar, and stops at a hundred", async ({ ada }) => {
  const [one, other] = [await seedRadar(ada), await seedRadar(ada)];
  for (const letter of "abcde") {
    await seedBlip(ada, one, {
      tags: ["shared", ...Array.from({ length: 22 }, (_, i) => letter + i)],
    });
  }
  await seedBlip(ada, other, "#shared");

  const { tags } = await ada.call("list_tags");

  expect(tags).toHaveLength(100);
  expect(tags.slice(0, 2)).toEqual([
    { tag: "shared", count: 6 },
    { tag: "a0", count: 1 },
  ]);
  expect(await ada.call("list_tags", { radarId: other })).toEqual({
    tags: [{ tag: "shared", count: 1 }],
  });
});
