import { expect } from "vitest";
import { DAY } from "../../src/platform/clock.ts";
import { test } from "../support/app.ts";
import { bodiesOn, editBlip, grant, seedBlip, seedRadar } from "./scene.ts";

const smart = (client, filter, more = {}) =>
  client.call("create_smart_radar", { name: "Smart", filter, ...more });

test("a smart radar keeps a normalised filter, and holds no blips", async ({ app, ada }) => {
  const blipId = await seedBlip(ada, await seedRadar(ada), "#urgent #work");

  const { id, ...made } = await smart(ada, { tags: ["#Urgent", "urgent", "To Do"] });

  const filter = { tags: ["urgent", "to-do"], match: "any" };
  expect(made).toEqual({
    name: "Smart",
    filter,
    url: `${app.url}/radars/${id}`,
    note: expect.any(String),
  });
  expect(await ada.call("read_radar", { radarId: id })).toMatchObject({
    radar: {
      kind: "smart",
      glyph: "target",
      tagline: "#urgent or #to-do",
      filter,
      canWrite: false,
      blipCount: 1,
    },
    states: { inbox: 1 },
    tags: [
      { tag: "urgent", count: 1 },
      { tag: "work", count: 1 },
    ],
  });
  expect((await ada.call("list_radars"))[0]).toMatchObject({ id, kind: "smart", blipCount: 0 });
  await expect(seedBlip(ada, id)).rejects.toThrow("A smart radar holds no blips");
  await expect(editBlip(ada, blipId, { radarId: id })).rejects.toThrow(
    "A smart radar holds no blips",
  );

  await ada.call("delete_radar", { radarId: id, confirmName: "Smart" });
  expect((await ada.call("list_radars"))[0].blipCount).toBe(1);
});

test("every part of the filter must hold, and an update replaces it whole", async ({ ada }) => {
  const [home, work] = [await seedRadar(ada), await seedRadar(ada)];
  await seedBlip(ada, home, { body: "pinned", tags: ["a"], pinned: true });
  await seedBlip(ada, home, { body: "both", tags: ["a", "b"], kind: "task" });
  await seedBlip(ada, work, { body: "done", tags: ["b"], state: "done" });
  await seedBlip(ada, work, "untagged");
  const { id } = await smart(ada, { tags: ["x"] }, { template: "reading" });
  const cases = [
    [{ match: "all" }, ["both"]],
    [{ states: ["done"] }, ["done"]],
    [{ kinds: ["task"] }, ["both"]],
    [{ radarIds: [home] }, ["pinned", "both"]],
    [{ q: "-both" }, ["pinned", "done"]],
    [{ states: [], kinds: [], radarIds: [] }, ["pinned", "done", "both"]],
  ];
  for (const [parts, bodies] of cases) {
    await ada.call("update_radar", { radarId: id, filter: { tags: ["a", "b"], ...parts } });
    expect(await bodiesOn(ada, id, { limit: 2 })).toEqual(bodies);
  }
  expect(await bodiesOn(ada, id, { tag: "b", state: "inbox" })).toEqual(["both"]);
});

test("sharing a smart radar shows each reader their own blips only", async ({ app, ada, bob }) => {
  await seedBlip(ada, await seedRadar(ada), "ada's #a #private");
  const { id } = await smart(ada, { tags: ["a"] });
  await grant(app, id, bob, "viewer");
  expect(await bodiesOn(bob, id)).toEqual([]);

  await seedBlip(bob, await seedRadar(bob), "bob's #a");

  expect(await bodiesOn(bob, id)).toEqual(["bob's #a"]);
  expect((await bob.call("list_tags", { radarId: id })).tags).toEqual([{ tag: "a", count: 1 }]);
});

test("a blip ages out of a smart radar by the window of its own", async ({ app, ada }) => {
  await seedBlip(ada, await seedRadar(ada, { template: "kanban" }), { body: "#a", state: "done" });
  const { id } = await smart(ada, { tags: ["a"] });

  app.advanceClock(31 * DAY);

  expect(await ada.call("read_radar", { radarId: id })).toMatchObject({
    radar: { blipCount: 0, archivedCount: 1 },
    blips: [],
    tags: [],
  });
  expect(await bodiesOn(ada, id, { includeArchived: true })).toEqual(["#a"]);
});

test("what a smart radar cannot be is refused", async ({ ada }) => {
  const filter = { tags: ["a"] };
  const lanes = ["a", "b"].map((id) => ({ id, label: id, state: "inbox" }));

  await expect(smart(ada, { tags: ["#"] })).rejects.toThrow(
    "filter.tags must include a tag with a letter or digit",
  );
  await expect(smart(ada, filter, { template: "helpdesk" })).rejects.toThrow(
    "cannot be a helpdesk",
  );
  await expect(smart(ada, filter, { topicId: "x" })).rejects.toThrow("cannot be in a topic");
  await expect(
    smart(ada, filter, { template: "kanban", templateConfig: { lanes } }),
  ).rejects.toThrow("a smart radar takes no custom lanes");
});
