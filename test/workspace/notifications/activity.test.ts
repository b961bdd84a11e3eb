import { expect } from "vitest";
import { editBlip, grant, seedBlip, seedComment, seedRadar } from "../scene.ts";
import { kindsFor, markRead, react, setLevel, test, trayOf } from "./scene.ts";

test("a comment reaches the blip's author and earlier commenters", async ({
  ada,
  bob,
  cy,
  radarId,
}) => {
  const blipId = await seedBlip(ada, radarId, { title: "Launch" });

  await seedComment(bob, blipId, "Is Friday\n\n  too soon?");

  expect(await ada.call("list_notifications")).toEqual({
    unreadTotal: 1,
    nextCursor: null,
    items: [
      {
        id: expect.any(String),
        kind: "comment",
        summary: "bob commented on “Launch”.",
        excerpt: "Is Friday too soon?",
        radarId,
        radarName: "Plans",
        blipId,
        read: false,
        createdAt: expect.stringMatching(/^\d{4}-.*Z$/),
      },
    ],
  });
  expect([await kindsFor(bob), await kindsFor(cy)]).toEqual([[], []]);

  await seedComment(ada, blipId, "No");
  expect([await kindsFor(bob), await kindsFor(cy)]).toEqual([["comment"], []]);
});

test("nobody is told of their own act", async ({ app, ada, radarId }) => {
  await setLevel(app, ada, radarId, "all");

  const blipId = await seedBlip(ada, radarId, "note to @ada");
  await seedComment(ada, blipId, "again @ada");
  await react(ada, blipId);

  expect(await trayOf(ada)).toEqual([]);
});

test.for([
  ["all", ["mention", "reaction", "comment", "comment", "blip"]],
  ["involved", ["mention", "reaction", "comment"]],
  ["none", []],
])("level %s", async ([level, kinds], { app, ada, bob, radarId }) => {
  await setLevel(app, bob, radarId, level);
  const own = await seedBlip(bob, radarId);

  const other = await seedBlip(ada, radarId);
  for (const blipId of [other, own]) await seedComment(ada, blipId);
  for (const blipId of [other, own]) await react(ada, blipId);
  await seedComment(ada, other, "@bob?");

  expect(await kindsFor(bob)).toEqual(kinds);
});

test("unread events of a kind fold, until the line is read", async ({ ada, bob, cy, radarId }) => {
  const blipId = await seedBlip(ada, radarId, "Budget");
  await seedComment(bob, blipId, "one");
  await react(bob, blipId);
  await react(cy, blipId, "eyes");
  await seedComment(cy, blipId, "two");

  const [comments, reactions] = await trayOf(ada);
  expect([comments, reactions]).toMatchObject([
    { summary: "2 comments on “Budget”, the latest from cy.", count: 2, excerpt: "two" },
    { summary: "2 reactions to “Budget”, the latest from cy.", count: 2 },
  ]);

  await markRead(ada, { ids: [comments.id] });
  await seedComment(bob, blipId, "three");
  expect(await trayOf(ada, { kind: "comment" })).toMatchObject([
    { summary: "bob commented on “Budget”.", read: false },
    { id: comments.id, count: 2, read: true },
  ]);
});

test("comments written at once fold into one line", async ({ ada, bob, cy, radarId }) => {
  const blipId = await seedBlip(ada, radarId);

  await Promise.all([bob, cy, bob, cy, bob, cy].map((client) => seedComment(client, blipId)));

  expect(await trayOf(ada)).toMatchObject([{ count: 6 }]);
});

test("mentions never fold, and stand in for the comment", async ({ ada, bob, radarId }) => {
  const blipId = await seedBlip(bob, radarId, { title: "Draft", body: "Over to @Ada" });
  await seedComment(ada, blipId, "@bob look");
  await seedComment(ada, blipId, "@bob please");

  expect(await trayOf(ada)).toMatchObject([
    { kind: "mention", summary: "bob mentioned you in “Draft”.", excerpt: "Over to @Ada" },
  ]);
  expect(await trayOf(bob)).toMatchObject([
    { summary: "ada mentioned you in a comment on “Draft”.", excerpt: "@bob please" },
    { kind: "mention", excerpt: "@bob look" },
  ]);
});

test("an edit tells only those whom it newly names", async ({ ada, bob, cy, radarId }) => {
  const blipId = await seedBlip(ada, radarId, "for @bob");
  const commentId = await seedComment(ada, blipId, "and @cy");

  await editBlip(ada, blipId, { body: "for @bob and @cy" });
  await editBlip(ada, blipId, { pinned: true });
  await ada.call("update_comment", { commentId, body: "and @cy and @bob" });

  for (const client of [bob, cy]) expect(await kindsFor(client)).toEqual(["mention", "mention"]);
});

test("a mention of someone who cannot read the radar reaches nobody", async ({ ada, bob }) => {
  await seedBlip(ada, await seedRadar(ada), "about @bob");

  expect(await trayOf(bob)).toEqual([]);
});

test("a line quotes the text as it is now, and goes with it", async ({ ada, bob, radarId }) => {
  const blipId = await seedBlip(ada, radarId);
  const commentId = await seedComment(bob, blipId, "the password is hunter2");

  await bob.call("update_comment", { commentId, body: `oops ${"🙂".repeat(600)}` });
  expect(await trayOf(ada)).toMatchObject([{ excerpt: `oops ${"🙂".repeat(97)}…` }]);
  await bob.call("delete_comment", { commentId });
  expect(await trayOf(ada)).toEqual([]);

  await seedComment(bob, blipId);
  await bob.call("delete_comment", { commentId: await seedComment(bob, blipId, "regretted") });
  expect((await trayOf(ada)).map(({ excerpt }) => excerpt)).toEqual([undefined]);
  await ada.call("delete_blip", { blipId });
  expect(await trayOf(ada)).toEqual([]);
});

test("notifications follow a moved blip, for those who can", async ({
  app,
  ada,
  bob,
  cy,
  radarId,
}) => {
  const inner = await seedRadar(ada, { name: "Inner" });
  await grant(app, inner, cy, "viewer");
  await setLevel(app, cy, inner, "all");
  const blipId = await seedBlip(ada, radarId, { title: "Pay", body: "@bob @cy" });

  await editBlip(ada, blipId, { radarId: inner });

  expect(await trayOf(cy)).toMatchObject([
    { kind: "blip", summary: "ada added “Pay” to Inner." },
    { kind: "mention", radarId: inner, radarName: "Inner" },
  ]);
  await editBlip(ada, blipId, { radarId });
  expect(await bob.call("list_notifications")).toMatchObject({ unreadTotal: 0, items: [] });
});

test("a reply to a client waits for the owners, whoever's token wrote it", async ({
  app,
  ada,
  bob,
  cy,
}) => {
  const radarId = await seedRadar(ada, { template: "helpdesk" });
  await grant(app, radarId, bob, "editor");
  await grant(app, radarId, cy, "owner");
  const blipId = await seedBlip(ada, radarId, { title: "Refund" });

  await seedComment(bob, blipId, "It is on its way", { visibility: "client" });
  expect(await trayOf(ada)).toMatchObject([
    { kind: "reply_pending", summary: "bob wrote a reply to “Refund” that needs your release." },
  ]);

  await seedComment(ada, blipId, "Sorry for the wait", { visibility: "client" });
  for (const owner of [ada, cy]) {
    expect(await trayOf(owner)).toMatchObject([{ kind: "reply_pending", count: 2 }]);
  }
  expect(await kindsFor(bob)).toEqual(["comment"]);
});
