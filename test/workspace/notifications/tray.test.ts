import { expect } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { grant, NO_RADAR, seedBlip, seedComment, seedRadar, UNUSED_ID } from "../scene.ts";
import { markRead, test, trayOf } from "./scene.ts";

const excerpts = async (client, filters) =>
  (await trayOf(client, filters)).map(({ excerpt }) => excerpt);

test("pages run newest first, undisturbed by arrivals", async ({ ada, bob, radarId }) => {
  for (const n of [1, 2, 3]) await seedBlip(bob, radarId, `@ada ${n}`);

  const first = await ada.call("list_notifications", { limit: 2 });
  await seedBlip(bob, radarId, "@ada 4");
  const second = await ada.call("list_notifications", { limit: 2, cursor: first.nextCursor });

  expect(first.items).toMatchObject([{ excerpt: "@ada 3" }, { excerpt: "@ada 2" }]);
  expect(second).toMatchObject({ items: [{ excerpt: "@ada 1" }], nextCursor: null });
});

test("filters narrow the items, not the total", async ({ app, ada, bob, radarId }) => {
  const other = await seedRadar(bob);
  await grant(app, other, ada, "viewer");
  await seedBlip(bob, other, "@ada there");
  await seedBlip(bob, radarId, "@ada here");
  await seedComment(bob, await seedBlip(ada, radarId), "remark");

  expect(await excerpts(ada, { radarId })).toEqual(["remark", "@ada here"]);
  expect(await excerpts(ada, { kind: "mention" })).toEqual(["@ada here", "@ada there"]);
  expect(await ada.call("list_notifications", { kind: "due" })).toMatchObject({ unreadTotal: 3 });

  expect(await markRead(ada, { radarId })).toEqual({ updated: 2, unreadTotal: 1 });
  expect(await excerpts(ada, { unreadOnly: true })).toEqual(["@ada there"]);
  expect(await markRead(ada, { all: true })).toEqual({ updated: 1, unreadTotal: 0 });
  expect(await trayOf(ada)).toHaveLength(3);
});

test("only its recipient marks a line, and can put it back", async ({ ada, bob, radarId }) => {
  await seedBlip(bob, radarId, "@ada");
  const ids = [(await trayOf(ada))[0].id.toUpperCase()];

  expect(await markRead(bob, { ids })).toEqual(await markRead(bob, { ids: [UNUSED_ID] }));
  await markRead(bob, { all: true });
  expect(await markRead(ada, { ids })).toEqual({ updated: 1, unreadTotal: 0 });
  expect(await markRead(ada, { ids })).toEqual({ updated: 0, unreadTotal: 0 });
  expect(await markRead(ada, { ids, read: false })).toEqual({ updated: 1, unreadTotal: 1 });
});

test("seeing leaves lines unread, and a fold is new again", async ({ ada, bob, radarId }) => {
  const blipId = await seedBlip(ada, radarId);
  await seedComment(bob, blipId);

  expect(await bob.call("mark_notifications_seen")).toEqual({ updated: 0, unreadTotal: 0 });
  expect(await ada.call("mark_notifications_seen")).toEqual({ updated: 1, unreadTotal: 1 });
  expect(await ada.call("mark_notifications_seen")).toEqual({ updated: 0, unreadTotal: 1 });
  await seedComment(bob, blipId);
  expect(await ada.call("mark_notifications_seen")).toEqual({ updated: 1, unreadTotal: 1 });
});

test("bad requests are refused", async ({ ada, bob }) => {
  const hidden = await seedRadar(bob);
  const refusals = [
    ["list_notifications", { radarId: hidden }, NO_RADAR],
    ["list_notifications", { cursor: "nonsense" }, "That cursor is not valid here"],
    ["list_notifications", { kind: "gossip" }, "kind"],
    ["list_notifications", { limit: 101 }, "limit"],
    ["mark_notifications_read", {}, "exactly one of ids, radarId and all"],
    ["mark_notifications_read", { all: true, ids: [UNUSED_ID] }, "exactly one of"],
    ["mark_notifications_read", { all: true, read: false }, "works only with ids"],
    ["mark_notifications_read", { all: false }, "all"],
    ["mark_notifications_read", { ids: [] }, "ids"],
    ["mark_notifications_read", { radarId: hidden }, NO_RADAR],
  ];
  for (const [tool, args, words] of refusals) {
    await expect(ada.call(tool, args)).rejects.toThrow(words);
  }
});

test("a read-only connection lists but does not mark", async ({ app, ada }) => {
  const reader = await app.connect(ada, { scope: "radars:read" });
  const lacking = "This connection was not granted radars:write.";

  expect(await trayOf(reader)).toEqual([]);
  await expect(markRead(reader, { all: true })).rejects.toThrow(lacking);
  await expect(reader.call("mark_notifications_seen")).rejects.toThrow(lacking);
});

test("a line is purged 60 days after it was read", async ({ app, ada, bob, radarId }) => {
  for (const body of ["@ada unread", "@ada read"]) await seedBlip(bob, radarId, body);
  const afterDays = async (days) => {
    app.advanceClock(days * DAY);
    await app.runJobs();
    return excerpts(ada);
  };
  await afterDays(30);
  await markRead(ada, { ids: [(await trayOf(ada))[0].id] });

  expect(await afterDays(59)).toEqual(["@ada read", "@ada unread"]);
  expect(await afterDays(2)).toEqual(["@ada unread"]);
});
