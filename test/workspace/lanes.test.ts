import { expect } from "vitest";
import { DAY } from "../../src/platform/clock.ts";
import { test } from "../support/app.ts";
import { getBlip, seedBlip, seedRadar } from "./scene.ts";

const lane = (id, state, more = {}) => ({ id, label: id.toUpperCase(), state, ...more });
const LANES = [
  lane("idea", "inbox"),
  lane("wip", "active"),
  lane("shipped", "done", { terminal: true }),
];

test("describe_templates gives every template and the limits", async ({ ada }) => {
  const { limits, idPattern, templates } = await ada.call("describe_templates");

  expect(limits).toEqual({ min: 2, max: 8, idMaxLength: 24, labelMaxLength: 24 });
  expect(["in-review", "-x", "Up"].map((id) => new RegExp(idPattern).test(id))).toEqual([
    true,
    false,
    false,
  ]);
  const having = (trait) => templates.filter((template) => template[trait]).map(({ id }) => id);
  expect(having("archives")).toEqual(["kanban", "reading", "helpdesk"]);
  expect(having("acceptsCustomLanes")).toEqual([
    "kanban",
    "reading",
    "decisions",
    "discussion",
    "helpdesk",
  ]);
  expect(having("requiresLaneId")).toEqual(["decisions", "architecture"]);
  expect(templates.at(-1).lanes[3]).toEqual({
    id: "waiting-on-client",
    label: "Waiting on client",
    state: "active",
    terminal: false,
    clientStatus: "waiting_on_you",
  });
});

test("custom lanes replace the template's until null restores them", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban" });

  expect(await ada.call("set_radar_lanes", { radarId, lanes: LANES })).toEqual({
    id: radarId,
    name: "Notes",
    template: "kanban",
    custom: true,
    lanes: LANES.map((each) => ({ terminal: false, ...each })),
  });
  const restored = await ada.call("set_radar_lanes", { radarId, lanes: null });

  expect(restored.custom).toBe(false);
  expect(restored.lanes[1]).toEqual({
    id: "todo",
    label: "To do",
    state: "later",
    terminal: false,
  });
});

test("the lane for new blips is kept for as long as it exists", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban" });
  const landingAfter = async (changes) => {
    await ada.call("set_radar_lanes", { radarId, ...changes });
    const { id, status } = await getBlip(ada, await seedBlip(ada, radarId));
    await ada.call("delete_blip", { blipId: id });
    return status;
  };

  expect(await landingAfter({ lanes: LANES, defaultStatus: "wip" })).toBe("wip");
  expect(await landingAfter({ lanes: LANES.toReversed() })).toBe("wip");
  expect(await landingAfter({ lanes: LANES.toSpliced(1, 1) })).toBe("idea");
  expect(await landingAfter({ lanes: LANES })).toBe("idea");
});

test("every fault is named at once", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "decisions" });
  const end = lane("end", "done", { terminal: true, clientStatus: "resolved" });

  await expect(
    ada.call("set_radar_lanes", { radarId, lanes: [end, end], defaultStatus: "start" }),
  ).rejects.toThrow(
    /"end" is a duplicate id; at least one must not be terminal; .*"superseded"; only a helpdesk.*; defaultStatus "start"/,
  );
  await expect(ada.call("set_radar_lanes", { radarId, lanes: [end] })).rejects.toThrow(
    "lanes must have at least 2 items",
  );
  await expect(
    ada.call("set_radar_lanes", { radarId: await seedRadar(ada), lanes: LANES }),
  ).rejects.toThrow("the stream template takes no custom lanes");
});

test("a lane that holds blips, aged-out ones too, cannot go", async ({ app, ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban", templateConfig: { lanes: LANES } });
  for (const status of ["idea", "idea", "shipped"]) await seedBlip(ada, radarId, { status });
  app.advanceClock(31 * DAY);
  expect((await ada.call("read_radar", { radarId })).radar.archivedCount).toBe(1);

  await expect(ada.call("set_radar_lanes", { radarId, lanes: null })).rejects.toThrow(
    /"idea" still holds 2 blips.*"shipped" still holds 1 blip/,
  );
});

test("changing a lane's state or the template rewrites no blip", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban", templateConfig: { lanes: LANES } });
  const before = await getBlip(ada, await seedBlip(ada, radarId));
  const lanesUnder = async (template) =>
    (await ada.call("update_radar", { radarId, template })).lanes;

  await ada.call("set_radar_lanes", { radarId, lanes: LANES.with(0, lane("idea", "later")) });
  expect(await lanesUnder("stream")).toEqual([]);
  expect(await lanesUnder("decisions")).toContain("superseded");
  expect(await lanesUnder("reading")).toEqual(["idea", "wip", "shipped"]);

  expect(await getBlip(ada, before.id)).toEqual(before);
});

test("each lane of a Helpdesk says what its client is told", async ({ ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban", templateConfig: { lanes: LANES } });
  const lanes = LANES.map((each) => ({ ...each, clientStatus: "received" }));

  await expect(ada.call("update_radar", { radarId, template: "helpdesk" })).rejects.toThrow(
    'a helpdesk needs a clientStatus on "idea", "wip", "shipped"',
  );
  await ada.call("update_radar", { radarId, template: "helpdesk", templateConfig: { lanes } });

  expect((await ada.call("set_radar_lanes", { radarId, lanes })).lanes).toMatchObject(lanes);
  await expect(ada.call("set_radar_lanes", { radarId, lanes: LANES })).rejects.toThrow(
    "needs a clientStatus",
  );
});
