import { expect } from "vitest";
import { test } from "../support/app.ts";
import { grant, seedRadar } from "./scene.ts";

test("neither reading nor a refused drop makes the drop box", async ({ ada }) => {
  await expect(ada.call("drop", { tags: ["empty"] })).rejects.toThrow("needs some content");

  expect(await ada.call("read_drop_box")).toEqual({
    radarId: null,
    blips: [],
    nextCursor: null,
    note: expect.stringContaining("no drop box yet"),
  });
  expect(await ada.call("list_radars")).toEqual([]);
});

test("simultaneous first drops share one drop box", async ({ ada }) => {
  const drops = await Promise.all(
    [1, 2, 3, 4].map(() => ada.call("drop", { body: "Renew #admin" })),
  );

  const [box, ...others] = await ada.call("list_radars");
  expect(others).toEqual([]);
  expect(box).toMatchObject({ name: "Drop Box", isDropBox: true, blipCount: 4 });
  expect(drops[0]).toEqual({
    id: drops[0].id,
    radarId: box.id,
    radarName: "Drop Box",
    state: "inbox",
    tags: ["admin"],
  });
});

test("handled blips are filtered out before the page is cut", async ({ ada }) => {
  for (const state of ["inbox", "active", "later", "done", "dropped"])
    await ada.call("drop", { body: state, state });
  const bodies = (blips) => blips.map(({ body }) => body);

  expect(bodies((await ada.call("read_drop_box", { limit: 2 })).blips)).toEqual([
    "later",
    "active",
  ]);
  expect(
    bodies(await ada.callAllPages("read_drop_box", { limit: 2, includeHandled: true }, "blips")),
  ).toEqual(["dropped", "done", "later", "active", "inbox"]);
});

test("it offers the radars that this connection could file in", async ({ app, ada, bob }) => {
  await ada.call("drop", { title: "Something" });
  const id = await seedRadar(ada, { name: "Talk", template: "discussion" });
  await ada.call("update_radar", { radarId: await seedRadar(ada), archived: true });
  await ada.call("create_smart_radar", { name: "Smart", filter: { tags: ["a"] } });
  await grant(app, await seedRadar(bob), ada, "viewer");
  const reader = await app.connect(ada, { scope: "radars:read" });

  expect(await ada.call("read_drop_box")).toMatchObject({
    radars: [{ id, name: "Talk", tagline: null, lanes: ["open", "resolved"] }],
    howToFile: expect.stringContaining("update_blip"),
  });
  expect((await reader.call("read_drop_box")).radars).toEqual([]);
});

test("the drop box is a stream or a kanban, and cannot be deleted", async ({ ada }) => {
  const { radarId } = await ada.call("drop", { body: "Something" });

  expect((await ada.call("update_radar", { radarId, template: "kanban" })).template).toBe("kanban");
  await expect(ada.call("update_radar", { radarId, template: "reading" })).rejects.toThrow(
    "only be a stream or a kanban",
  );
  await expect(ada.call("delete_radar", { radarId, confirmName: "Drop Box" })).rejects.toThrow(
    "The drop box cannot be deleted.",
  );
});
