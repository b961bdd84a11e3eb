import { expect } from "vitest";
import { test } from "../support/app.ts";
import { editBlip, getBlip, NO_BLIP, seedBlip, seedComment, seedRadar } from "./scene.ts";

test("an edit changes what it names and nothing else", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const dueAt = "2030-01-01T00:00:00.000Z";
  const id = await seedBlip(ada, radarId, {
    title: "Title",
    url: "https://example.com",
    pinned: true,
    dueAt,
  });
  const before = await getBlip(ada, id);

  expect(await editBlip(ada, id, { state: "later" })).toEqual({
    id,
    radarId,
    state: "later",
    status: null,
    dueAt,
    tags: [],
  });
  expect(await getBlip(ada, id)).toEqual({
    ...before,
    state: "later",
    updatedAt: expect.any(String),
  });

  const cleared = { url: null, dueAt: null, pinned: false };
  await editBlip(ada, id, { ...cleared, title: "" });
  expect(await getBlip(ada, id)).toMatchObject({ ...cleared, title: null });
  await expect(editBlip(ada, id, {})).rejects.toThrow("Nothing to change");
  await expect(editBlip(ada, id, { body: "" })).rejects.toThrow("A blip needs some content");
});

test("tags replace the explicit ones, and a new body the hashtags", async ({ ada }) => {
  const id = await seedBlip(ada, await seedRadar(ada), { body: "#old #both", tags: ["a", "both"] });

  expect((await editBlip(ada, id, { body: "#new" })).tags).toEqual(["a", "both", "new"]);
  expect((await editBlip(ada, id, { tags: [] })).tags).toEqual(["new"]);
});

test("a derived title follows the heading, and a chosen one stays", async ({ ada }) => {
  const id = await seedBlip(ada, await seedRadar(ada), "# Draft");

  await editBlip(ada, id, { body: "# Final" });
  expect((await getBlip(ada, id)).title).toBe("Final");

  await editBlip(ada, id, { title: "Chosen" });
  await editBlip(ada, id, { body: "# Again" });
  expect((await getBlip(ada, id)).title).toBe("Chosen");
});

test("a state moves a blip only out of a lane that contradicts it", async ({ ada }) => {
  const id = await seedBlip(ada, await seedRadar(ada, { template: "kanban" }));
  const steps = [
    [{ status: "blocked" }, "blocked", "active"],
    [{ state: "active" }, "blocked", "active"],
    [{ state: "dropped" }, "blocked", "dropped"],
    [{ state: "done" }, "done", "done"],
    [{ status: "todo", state: "inbox" }, "todo", "inbox"],
    [{ status: null }, null, "inbox"],
  ];
  for (const [changes, status, state] of steps)
    expect(await editBlip(ada, id, changes)).toMatchObject({ status, state });
  await expect(editBlip(ada, id, { status: "nope" })).rejects.toThrow('no lane "nope"');
});

test("a moved blip is filed in its new radar, with its comments", async ({ ada }) => {
  const id = await seedBlip(ada, await seedRadar(ada));
  await seedComment(ada, id);
  const moves = [
    ["discussion", {}, "open", "active"],
    ["kanban", {}, "doing", "active"],
    ["kanban", { status: "blocked" }, "blocked", "active"],
    ["kanban", {}, "blocked", "active"],
    ["reading", { state: "done" }, "finished", "done"],
    ["stream", {}, null, "done"],
  ];
  for (const [template, changes, status, state] of moves) {
    const radarId = await seedRadar(ada, { template });
    expect(await editBlip(ada, id, { radarId, ...changes })).toMatchObject({
      radarId,
      status,
      state,
    });
  }
  expect((await ada.call("list_comments", { blipId: id })).comments).toHaveLength(1);
});

test("a decision log files what is superseded, and clearing the link leaves it there", async ({
  ada,
}) => {
  const radarId = await seedRadar(ada, { template: "decisions" });
  const old = await seedBlip(ada, radarId, { title: "Tabs" });
  const next = await seedBlip(ada, radarId, { title: "Spaces", supersedes: old });

  expect(await getBlip(ada, old)).toMatchObject({
    status: "superseded",
    state: "done",
    supersededBy: { id: next, title: "Spaces" },
  });
  expect(await getBlip(ada, next)).toMatchObject({ supersedes: old, supersedesTitle: "Tabs" });

  await editBlip(ada, next, { supersedes: null });
  expect(await getBlip(ada, old)).toMatchObject({ status: "superseded", supersededBy: null });
});

test("a blip supersedes only another on its radar, and never in a circle", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const first = await seedBlip(ada, radarId);
  const second = await seedBlip(ada, radarId, { supersedes: first });
  const third = await seedBlip(ada, radarId, { supersedes: second });

  expect((await getBlip(ada, first)).state).toBe("inbox");
  for (const supersedes of [first, third]) {
    await expect(editBlip(ada, first, { supersedes })).rejects.toThrow("cannot supersede itself");
  }
  await expect(seedBlip(ada, await seedRadar(ada), { supersedes: first })).rejects.toThrow(
    "Not found: no such blip to supersede on this radar",
  );
});

test("a move cuts the links in both directions", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const middle = await seedBlip(ada, radarId, { supersedes: await seedBlip(ada, radarId) });
  const last = await seedBlip(ada, radarId, { supersedes: middle });

  await editBlip(ada, middle, { radarId: await seedRadar(ada) });

  expect(await getBlip(ada, middle)).toMatchObject({ supersedes: null, supersededBy: null });
  expect((await getBlip(ada, last)).supersedes).toBeNull();
});

test("a deleted blip is gone, and its successor stays", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const blipId = await seedBlip(ada, radarId);
  const successor = await seedBlip(ada, radarId, { supersedes: blipId });

  expect(await ada.call("delete_blip", { blipId })).toEqual({ deleted: blipId });

  await expect(ada.call("delete_blip", { blipId })).rejects.toThrow(NO_BLIP);
  expect((await getBlip(ada, successor)).supersedes).toBeNull();
});
