import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../support/app.ts";
import { editBlip, getBlip, seedBlip, seedComment, seedRadar } from "../scene.ts";
import { markRead, react, trayOf } from "./scene.ts";

const share = ({ owner, guest, radarId }) =>
  owner.call("share_radar", { radarId, email: guest.user.email });

const ACTS = {
  share,
  unshare: ({ owner, guest, radarId }) =>
    owner.call("remove_radar_member", { radarId, userId: guest.user.id }),
  move: ({ owner, blipId, radarId }) => editBlip(owner, blipId, { radarId }),
  comment: ({ anyone, blipId }) => seedComment(anyone, blipId),
  mention: ({ anyone, guest, blipId }) => seedComment(anyone, blipId, `@${guest.user.name}`),
  react: ({ anyone, blipId }) => react(anyone, blipId),
  read: ({ anyone }) => markRead(anyone, { all: true }),
};

const step = fc.record({
  act: fc.constantFrom(...Object.keys(ACTS)),
  anyone: fc.nat(2),
  guest: fc.integer({ min: 1, max: 2 }),
  radar: fc.nat(1),
});

async function checkTray(app, client) {
  const lines = await trayOf(client);
  const unread = lines.filter(({ read }) => !read);
  const folding = unread.filter(({ kind }) => kind === "comment" || kind === "reaction");
  const stored = app.db.selectFrom("notifications").select("id");

  for (const { summary, radarId, blipId } of lines) {
    expect(summary).not.toContain(client.user.name);
    if (blipId) expect(await getBlip(client, blipId)).toMatchObject({ radarId });
  }
  expect(new Set(folding.map(({ kind }) => kind)).size).toBe(folding.length);
  expect((await client.call("list_notifications")).unreadTotal).toBe(unread.length);
  // What is not shown is gone, rather than waiting for access to return.
  expect(await stored.where("userId", "=", client.user.id).execute()).toHaveLength(lines.length);
}

test("whatever happens, a tray is readable, folded and free of one's own acts", async ({ app }) => {
  const history = fc.array(step, { minLength: 15, maxLength: 25 });
  const holds = async (steps) => {
    const people = await Promise.all([0, 1, 2].map(() => app.signUp(randomUUID())));
    const [owner, ...guests] = people;
    const radars = [await seedRadar(owner), await seedRadar(owner)];
    const blipId = await seedBlip(owner, radars[0], { title: "Plan" });
    for (const guest of guests) await share({ owner, guest, radarId: radars[0] });

    for (const { act, anyone, guest, radar } of steps) {
      const cast = { owner, anyone: people[anyone], guest: people[guest] };
      await ACTS[act]({ ...cast, radarId: radars[radar], blipId }).catch((error) =>
        expect(error.message).toContain("Not found: no such blip"),
      );
    }
    for (const client of people) await checkTray(app, client);
  };
  await fc.assert(fc.asyncProperty(history, holds), { seed: 4, numRuns: 4 });
});
