import { expect } from "vitest";
import { DAY } from "../../src/platform/clock.ts";
import { capture } from "../../src/workspace/blips/capture.ts";
import { openDestination } from "../../src/workspace/blips/open.ts";
import { transact } from "../../src/workspace/context.ts";
import { test } from "../support/app.ts";
import { bodiesOn, editBlip, getBlip, seedBlip, seedComment, seedRadar } from "./scene.ts";

test("a closed blip ages out after thirty days, and stays readable", async ({ app, ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban" });
  await seedBlip(ada, radarId, "open");
  const closed = await getBlip(
    ada,
    await seedBlip(ada, radarId, { body: "#closed", state: "done" }),
  );
  app.advanceClock(29 * DAY);
  expect(await bodiesOn(ada, radarId)).toEqual(["#closed", "open"]);

  app.advanceClock(2 * DAY);

  const archivedAt = new Date(Date.parse(closed.updatedAt) + 30 * DAY).toISOString();
  expect(await getBlip(ada, closed.id)).toEqual({ ...closed, archivedAt });
  const page = await ada.call("read_radar", { radarId });
  expect(page).toMatchObject({
    radar: {
      blipCount: 1,
      archivedCount: 1,
      archiveNote: expect.stringContaining("includeArchived"),
    },
    blips: [{ body: "open" }],
    tags: [],
    states: { done: 0 },
  });
  expect(page.lanes.at(-1)).toMatchObject({ count: 0, archivedCount: 1 });
  expect((await ada.call("read_radar", { radarId, includeArchived: true })).blips[0]).toMatchObject(
    { id: closed.id, archivedAt },
  );
});

test("an edit or a new comment revives a blip, and a reaction or comment edit does not", async ({
  app,
  ada,
}) => {
  const radarId = await seedRadar(ada, { template: "reading", archiveAfterDays: 1 });
  const blipId = await seedBlip(ada, radarId, { state: "dropped" });
  const commentId = await seedComment(ada, blipId);
  const isLive = async () => (await bodiesOn(ada, radarId)).length === 1;
  app.advanceClock(2 * DAY);

  await ada.call("react_to_blip", { blipId, reaction: "up" });
  await ada.call("update_comment", { commentId, body: "reworded" });
  expect(await isLive()).toBe(false);

  const fresh = await seedComment(ada, blipId);
  expect(await isLive()).toBe(true);
  await ada.call("delete_comment", { commentId: fresh });
  expect(await isLive()).toBe(false);

  await editBlip(ada, blipId, { state: "dropped" });
  expect(await isLive()).toBe(true);
});

test("a new window holds at once, for however many blips", async ({ app, ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban" });
  await transact(app.inPerson(ada), async (change) => {
    const radar = await openDestination(change, radarId);
    for (let i = 0; i < 450; i++) await capture(change, radar, { body: `${i}`, state: "done" });
  });
  app.advanceClock(10 * DAY);
  const steps = [
    [{ archiveAfterDays: 7 }, 0],
    [{ template: "discussion" }, 450],
    [{ template: "helpdesk" }, 0],
    [{ archiveAfterDays: 0 }, 450],
  ];
  for (const [changes, blipCount] of steps) {
    await ada.call("update_radar", { radarId, ...changes });
    expect(await ada.call("list_radars")).toMatchObject([{ blipCount }]);
  }

  // All of these share one creation time, so only their ids keep the pages apart.
  expect(new Set(await bodiesOn(ada, radarId, { limit: 200 })).size).toBe(450);
});
