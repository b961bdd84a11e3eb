import { expect } from "vitest";
import { createComment } from "../../src/workspace/comments/service.ts";
import { test } from "../support/app.ts";
import { editBlip, getBlip, grant, READ_ONLY, seedBlip, seedComment, seedRadar } from "./scene.ts";

const commentsOn = (client, blipId, limit = 50) =>
  client.callAllPages("list_comments", { blipId, limit }, "comments");

/** A blip on a radar of ada's that bob can view. */
async function sharedBlip({ app, ada, bob }, settings = {}) {
  const radarId = await seedRadar(ada, settings);
  await grant(app, radarId, bob, "viewer");
  return { radarId, blipId: await seedBlip(ada, radarId) };
}

test("a viewer comments, and mentions a reader", async ({ app, ada, bob }) => {
  const { blipId } = await sharedBlip({ app, ada, bob });
  const mentions = [{ handle: "ada", userId: ada.user.id, name: "ada" }];

  const { id, createdAt, ...rest } = await bob.call("create_comment", { blipId, body: "Hi @ada" });

  expect(rest).toEqual({ blipId, parentId: null, mentioned: mentions });
  expect(await commentsOn(bob, blipId)).toEqual([
    {
      id,
      body: "Hi @ada",
      author: { id: bob.user.id, name: "bob", email: "bob@example.com" },
      agent: null,
      voice: null,
      parentId: null,
      mentions,
      visibility: null,
      createdAt,
      canDelete: true,
    },
  ]);
  expect(await getBlip(ada, blipId)).toMatchObject({ commentCount: 1, lastActivityAt: createdAt });
  await expect(seedComment(bob, blipId, " ")).rejects.toThrow("body must not be blank");
});

test("replies stand under their remark, one level deep, across pages", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const blipId = await seedBlip(ada, radarId);
  const first = await seedComment(ada, blipId, "1");
  await seedComment(ada, blipId, "2");
  const reply = await seedComment(ada, blipId, "1a", { parentId: first });

  const nested = await ada.call("create_comment", { blipId, body: "1b", parentId: reply });

  expect(nested.parentId).toBe(first);
  for (const limit of [1, 3, 50]) {
    expect((await commentsOn(ada, blipId, limit)).map(({ body }) => body)).toEqual([
      "1",
      "1a",
      "1b",
      "2",
    ]);
  }
  await expect(
    seedComment(ada, await seedBlip(ada, radarId), "stray", { parentId: first }),
  ).rejects.toThrow("Not found: no such comment on this blip");
  await expect(ada.call("list_comments", { blipId, cursor: "e30" })).rejects.toThrow(
    "That cursor is not valid",
  );
});

test("deleting a remark promotes its replies", async ({ ada }) => {
  const blipId = await seedBlip(ada, await seedRadar(ada));
  const commentId = await seedComment(ada, blipId);
  await seedComment(ada, blipId, "reply", { parentId: commentId });

  expect(await ada.call("delete_comment", { commentId })).toEqual({ deleted: commentId });

  expect(await commentsOn(ada, blipId)).toMatchObject([{ body: "reply", parentId: null }]);
  expect((await getBlip(ada, blipId)).commentCount).toBe(1);
});

test("only the author edits, and the owner may also delete", async ({ app, ada, bob }) => {
  const { radarId, blipId } = await sharedBlip({ app, ada, bob });
  await grant(app, radarId, bob, "editor");
  const adas = await seedComment(ada, blipId);
  const commentId = await seedComment(bob, blipId);
  const deletable = async (client) =>
    (await commentsOn(client, blipId)).map(({ canDelete }) => canDelete);

  expect(await bob.call("update_comment", { commentId, body: "Better" })).toEqual({
    id: commentId,
    body: "Better",
    updatedAt: expect.any(String),
  });
  await expect(ada.call("update_comment", { commentId, body: "Mine" })).rejects.toThrow(
    "Only its author can edit",
  );
  await expect(bob.call("delete_comment", { commentId: adas })).rejects.toThrow(
    "Only its author or the radar's owner",
  );
  expect(await deletable(bob)).toEqual([false, true]);
  expect(await deletable(await app.connect(ada, { scope: "radars:read" }))).toEqual([false, false]);

  const moderator = await app.connect(ada, { scope: "radars:write" });
  await moderator.call("delete_comment", { commentId });
  expect(await deletable(moderator)).toEqual([true]);
});

test("with comments off, they can still be read and deleted", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const blipId = await seedBlip(ada, radarId);
  const commentId = await seedComment(ada, blipId);

  await ada.call("update_radar", { radarId, commentsEnabled: false });

  await expect(seedComment(ada, blipId)).rejects.toThrow("Comments are switched off");
  await expect(ada.call("update_comment", { commentId, body: "x" })).rejects.toThrow(
    "Comments are switched off",
  );
  expect(await commentsOn(ada, blipId)).toHaveLength(1);
  expect(await ada.call("delete_comment", { commentId })).toEqual({ deleted: commentId });
});

test("a token's reply to a client waits, and holds the blip on its Helpdesk", async ({
  app,
  ada,
  bob,
}) => {
  const { blipId } = await sharedBlip({ app, ada, bob }, { template: "helpdesk" });
  const elsewhere = await seedRadar(ada);
  const reply = { blipId, body: "Fixed", visibility: "client" };

  await expect(bob.call("create_comment", reply)).rejects.toThrow(READ_ONLY);
  await expect(
    ada.call("create_comment", { ...reply, blipId: await seedBlip(ada, elsewhere) }),
  ).rejects.toThrow("Only a Helpdesk radar");
  const { id, visibility } = await ada.call("create_comment", reply);
  await ada.call("update_comment", { commentId: id, body: "Fixed today" });

  expect(visibility).toBe("client_pending");
  expect(await commentsOn(bob, blipId)).toMatchObject([{ body: "Fixed today", visibility }]);
  await expect(editBlip(ada, blipId, { radarId: elsewhere })).rejects.toThrow("stays on its radar");
});

test("the owner's own reply reaches the client at once, and is then fixed", async ({
  app,
  ada,
}) => {
  const blipId = await seedBlip(ada, await seedRadar(ada, { template: "helpdesk" }));

  const { comment } = await createComment(app.inPerson(ada), {
    blipId,
    body: "Done",
    visibility: "client",
  });

  expect(await commentsOn(ada, blipId)).toMatchObject([{ visibility: "client" }]);
  await expect(
    ada.call("update_comment", { commentId: comment.id, body: "Undone" }),
  ).rejects.toThrow("cannot be edited");
});

test("a reaction counts once a person, however often it is sent", async ({ app, ada, bob }) => {
  const { radarId, blipId } = await sharedBlip({ app, ada, bob });
  const react = (client, reaction, on) => client.call("react_to_blip", { blipId, reaction, on });
  const eyes = { reaction: "eyes", emoji: "👀", label: "Looking at it" };

  await Promise.all([react(ada, "eyes"), react(ada, "eyes"), react(bob, "eyes")]);
  expect(await react(bob, "eyes")).toEqual({
    blipId,
    reacted: true,
    reactions: [{ ...eyes, count: 2, mine: true }],
  });
  expect(await react(bob, "eyes", false)).toEqual({
    blipId,
    reacted: false,
    reactions: [{ ...eyes, count: 1, mine: false }],
  });

  await react(bob, "up");
  expect((await ada.call("read_radar", { radarId })).blips[0].reactions).toEqual([
    "up 👍 1",
    "eyes 👀 1 (including you)",
  ]);
  await ada.call("update_radar", { radarId, reactionsEnabled: false });
  await expect(react(ada, "up")).rejects.toThrow("Reactions are switched off");
});
