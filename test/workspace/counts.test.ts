import fc from "fast-check";
import { expect } from "vitest";
import { DAY, MINUTE } from "../../src/platform/clock.ts";
import { STATES } from "../../src/workspace/model.ts";
import { test } from "../support/app.ts";
import { editBlip, seedBlip, seedComment, seedRadar } from "./scene.ts";

const TAGS = ["a", "b", "c"];
const fields = fc.record({
  state: fc.constantFrom("done", "done", ...STATES),
  tags: fc.subarray(TAGS),
  pinned: fc.boolean(),
});
const step = fc.record({
  act: fc.constantFrom(
    "create",
    "create",
    "create",
    "edit",
    "move",
    "delete",
    "comment",
    "wait",
    "wait",
    "window",
    "template",
    "check",
  ),
  radar: fc.nat(1),
  blip: fc.nat(20),
  fields,
  days: fc.nat(4),
  template: fc.constantFrom("kanban", "reading", "decisions"),
});

/** What `read_radar` should say, worked out from the rows with none of the stored counts. */
async function recount(app, radarId, { template, archiveAfterDays }, laneIds) {
  const rows = await app.db
    .selectFrom("blips")
    .selectAll()
    .where("radarId", "=", radarId)
    .execute();
  const comments = await app.db.selectFrom("comments").selectAll().execute();
  const days = template === "decisions" ? 0 : archiveAfterDays;
  const live = rows.filter(({ id, state, updatedAt }) => {
    const times = comments.filter(({ blipId }) => blipId === id).map(({ createdAt }) => createdAt);
    const idle = app.now() - Math.max(updatedAt, ...times);
    return !(days > 0 && ["done", "dropped"].includes(state) && idle >= days * DAY);
  });
  const count = (holds) => live.filter(holds).length;
  const lane = ({ status }) => (template === "kanban" ? 0 : [...laneIds, status].indexOf(status));
  const direction = template === "reading" ? 1 : -1;
  live.sort(
    (a, b) => b.pinned - a.pinned || lane(a) - lane(b) || direction * (a.createdAt - b.createdAt),
  );
  return {
    ids: live.map(({ id }) => id),
    blipCount: live.length,
    archivedCount: rows.length - live.length || undefined,
    lanes: laneIds.map((id) => count(({ status }) => status === id)),
    states: Object.fromEntries(STATES.map((each) => [each, count(({ state }) => state === each)])),
    tags: TAGS.map((tag) => ({ tag, count: count(({ tags }) => tags.includes(tag)) }))
      .filter((each) => each.count > 0)
      .sort((a, b) => b.count - a.count),
  };
}

async function expectTrueCounts(app, client, radarId) {
  const { radar, lanes, states, tags } = await client.call("read_radar", { radarId });
  const blips = await client.callAllPages("read_radar", { radarId, limit: 3 }, "blips");
  expect({
    ids: blips.map(({ id }) => id),
    blipCount: radar.blipCount,
    archivedCount: radar.archivedCount,
    lanes: lanes.map(({ count }) => count),
    states,
    tags,
  }).toEqual(
    await recount(
      app,
      radarId,
      radar,
      lanes.map(({ id }) => id),
    ),
  );
}

test("counts and pages equal a recount, whatever has happened", async ({ app, ada }) => {
  const history = fc.asyncProperty(
    fc.array(step, { minLength: 25, maxLength: 40 }),
    async (steps) => {
      const radars = [
        await seedRadar(ada, { template: "kanban", archiveAfterDays: 2 }),
        await seedRadar(ada, { template: "reading", archiveAfterDays: 3 }),
      ];
      const blips = [];
      for (const { act, radar, blip, fields, days, template } of steps) {
        const radarId = radars[radar];
        const blipId = blips[blip % blips.length];
        const acts = {
          create: async () => blips.push(await seedBlip(ada, radarId, fields)),
          edit: () => blipId && editBlip(ada, blipId, fields),
          move: () => blipId && editBlip(ada, blipId, { radarId }),
          delete: () =>
            blipId &&
            ada.call("delete_blip", { blipId: blips.splice(blips.indexOf(blipId), 1)[0] }),
          comment: () => blipId && seedComment(ada, blipId),
          wait: () => app.advanceClock(days * DAY + MINUTE),
          window: () => ada.call("update_radar", { radarId, archiveAfterDays: days }),
          template: () => ada.call("update_radar", { radarId, template }),
          check: () => expectTrueCounts(app, ada, radarId),
        };
        await acts[act]();
      }
      for (const radarId of radars) await expectTrueCounts(app, ada, radarId);
    },
  );
  await fc.assert(history, { seed: 1, numRuns: 10 });
});

test("counts stay true under parallel writes and reads", async ({ app, ada }) => {
  const radarId = await seedRadar(ada, { template: "kanban", archiveAfterDays: 1 });
  const samples = fc.sample(fields, { seed: 1, numRuns: 12 });
  const ids = await Promise.all(samples.map((each) => seedBlip(ada, radarId, each)));
  app.advanceClock(2 * DAY);

  await Promise.all(
    samples.flatMap((each, i) => [
      ada.call("read_radar", { radarId }),
      editBlip(ada, ids[i % 4], each),
      i % 2 ? seedBlip(ada, radarId, each) : seedComment(ada, ids[i]),
    ]),
  );

  await expectTrueCounts(app, ada, radarId);
});
