import fc from "fast-check";
import { expect } from "vitest";
import { isoTime } from "../../../src/platform/clock.ts";
import { test } from "../../support/app.ts";
import { grant, seedBlip, seedRadar } from "../scene.ts";
import { anySearch, modelSearch, seedWorld, spell } from "../search/world.ts";
import { NO_WIDGET, queryWidget, seedDashboard } from "./scene.ts";

const preview = (client, args) => client.call("preview_dashboard_query", { query: "", ...args });

test("a list gives twelve blips a page, and the total of all", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  for (let i = 0; i < 13; i++) await seedBlip(ada, radarId, "milk #shop");
  const query = "milk tag:shop";
  const { blips, combinationRules } = await ada.call("search_blips", { query });

  const first = await preview(ada, { query });
  expect(first).toEqual({
    total: 13,
    items: blips.slice(0, 12),
    nextCursor: expect.any(String),
    text: "milk",
    filters: [{ field: "tag", raw: "tag:shop", resolved: true, label: "shop" }],
    problems: [],
    unresolved: false,
    ranking: "relevance",
    combinationRules,
    radarsSearched: 1,
  });
  const second = await preview(ada, { query, cursor: first.nextCursor });
  expect(second).toMatchObject({ total: 13, items: blips.slice(12), nextCursor: null });
  expect(await preview(ada, { display: "count" })).toMatchObject({ total: 13, items: [] });
});

test("lanes come in order with their zeros, then leftover statuses, then no lane", async ({
  ada,
}) => {
  const [talk, empty] = [
    await seedRadar(ada, { name: "Talk" }),
    await seedRadar(ada, { template: "kanban" }),
  ];
  const apples = await seedRadar(ada, { name: "apples" });
  await seedBlip(ada, apples);
  for (const template of ["stream", "kanban", "discussion"]) {
    await ada.call("update_radar", { radarId: talk, template });
    await seedBlip(ada, talk);
  }

  for (const query of ["", "note"]) {
    const { laneGroups, radarGroups } = await preview(ada, {
      query,
      display: "lanes",
      groupByRadar: true,
    });
    expect(radarGroups).toEqual([
      { radarId: apples, name: "apples", total: 1 },
      { radarId: talk, name: "Talk", total: 3 },
    ]);
    expect(laneGroups).toEqual([
      { radarId: apples, name: "apples", status: null, label: "No lane", total: 1 },
      { radarId: talk, name: "Talk", status: "open", label: "Open", total: 1 },
      { radarId: talk, name: "Talk", status: "resolved", label: "Resolved", total: 0 },
      { radarId: talk, name: "Talk", status: "backlog", label: "backlog", total: 1 },
      { radarId: talk, name: "Talk", status: null, label: "No lane", total: 1 },
    ]);
  }
  expect(await preview(ada, { query: `in:${empty}`, display: "lanes" })).toMatchObject({
    laneGroups: [],
  });
});

test("activity counts by UTC day and ends today", async ({ start }) => {
  let now = 0;
  const ada = await (await start({ now: () => now })).signUp("ada");
  const radarId = await seedRadar(ada);
  for (const time of ["02-28T23:59:59.999", "03-01T00:00", "03-01T23:59:59.999", "03-07T09:00"]) {
    now = Date.parse(`2027-${time}Z`);
    await seedBlip(ada, radarId);
  }

  expect(await preview(ada, { display: "activity", activityDays: 7 })).toMatchObject({
    total: 4,
    items: [],
    activity: [2, 0, 0, 0, 0, 0, 1].map((count, i) => ({ date: `2027-03-0${i + 1}`, count })),
    activityRange: {
      days: 7,
      timezone: "UTC",
      from: "2027-03-01T00:00:00.000Z",
      to: "2027-03-08T00:00:00.000Z",
    },
  });
  expect((await preview(ada, { display: "activity" })).activity).toHaveLength(30);
});

test("a query with problems is no error, but a bad argument is", async ({ ada }) => {
  await seedBlip(ada, await seedRadar(ada));

  for (const display of ["list", "count", "lanes", "activity"]) {
    expect(await preview(ada, { query: "note in:nowhere", display })).toMatchObject({
      unresolved: true,
      total: 0,
      items: [],
      problems: [{ raw: "in:nowhere" }],
      radarsSearched: 0,
    });
  }
  await expect(preview(ada, { limit: 51 })).rejects.toThrow("limit must be at most 50");
  await expect(preview(ada, { activityDays: 14 })).rejects.toThrow("must be one of 7, 30, 90");
  await expect(preview(ada, { cursor: "junk" })).rejects.toThrow("cursor is not valid");
});

test("a saved query runs with the access that its owner has now", async ({ app, ada, bob }) => {
  const radarId = await seedRadar(bob);
  await seedBlip(bob, radarId);
  await grant(app, radarId, ada, "viewer");
  const [dashboard, another] = [await seedDashboard(ada), await seedDashboard(ada)];
  const settings = { query: "is:inbox", groupByRadar: true };
  const {
    widgets: [query, panel],
  } = await dashboard.update({ append: [queryWidget(settings), { radarId }] });
  const reader = await app.connect(ada, { scope: "radars:read" });
  const read = ({ id }, from = dashboard) =>
    reader.call("read_dashboard_widget", { dashboardId: from.id, widgetId: id });

  expect(await read(query)).toEqual({ ...(await preview(reader, settings)), total: 1 });
  await expect(read(panel)).rejects.toThrow(`call read_radar with radarId ${radarId}`);
  await expect(read(query, another)).rejects.toThrow(NO_WIDGET);
  await app.db.deleteFrom("radarMembers").execute();
  expect(await read(query)).toMatchObject({ total: 0, items: [], radarGroups: [] });
});

test("totals, groups and days equal those of a naive model", async ({ app, ada, bob }) => {
  const world = await seedWorld(app, ada, bob);
  const property = fc.asyncProperty(anySearch, async (search) => {
    const matches = modelSearch(world, search);
    const count = (test) => matches.filter(test).length;
    const query = spell(search);

    const { total, radarGroups, laneGroups } = await preview(ada, {
      query,
      display: "lanes",
      groupByRadar: true,
    });
    expect(total).toBe(matches.length);
    for (const groups of [radarGroups, laneGroups]) {
      expect(groups.reduce((sum, group) => sum + group.total, 0)).toBe(total);
    }
    for (const { radarId, status, total } of laneGroups) {
      expect(total).toBe(count((blip) => blip.radarId === radarId && blip.status === status));
    }
    const { activity } = await preview(ada, { query, display: "activity" });
    const madeOn = (date) => count(({ createdAt }) => isoTime(createdAt).startsWith(date));
    expect(activity).toEqual(activity.map(({ date }) => ({ date, count: madeOn(date) })));
  });
  await fc.assert(property, { seed: 8, numRuns: 50 });
});
