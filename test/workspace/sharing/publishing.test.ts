import { expect } from "vitest";
import { DAY } from "../../../src/platform/clock.ts";
import { test } from "../../support/app.ts";
import { bodiesOn, getBlip, NO_BLIP, NO_RADAR, seedBlip, seedRadar } from "../scene.ts";
import { LINK_ONLY, OWNER_ONLY, publish, rolesOf, seedTopic } from "./scene.ts";

const hide = (client, radarId, more = {}) =>
  client.call("set_radar_visibility", { radarId, visibility: "private", ...more });

test("a link works while the radar is public, until it is rotated", async ({ app, ada, bob }) => {
  const radarId = await seedRadar(ada);
  await seedBlip(ada, radarId, "hello");

  const published = await ada.call("set_radar_visibility", { radarId, visibility: "public" });
  const slug = published.publicUrl.split("/").at(-1);
  expect(published).toEqual({
    id: radarId,
    visibility: "public",
    publicUrl: `${app.url}/r/${slug}`,
  });
  expect(await ada.call("list_radars")).toMatchObject([{ visibility: "public" }]);
  expect(await bodiesOn(bob, slug)).toEqual(["hello"]);

  expect(await hide(ada, slug)).toEqual({ id: radarId, visibility: "private", publicUrl: null });
  for (const client of [ada, bob]) await expect(bodiesOn(client, slug)).rejects.toThrow(NO_RADAR);
  expect(await publish(ada, radarId)).toBe(slug);

  const second = await publish(ada, radarId, { rotateLink: true });
  await hide(ada, radarId, { rotateLink: true });
  const third = await publish(ada, radarId);
  for (const old of [slug, second]) await expect(bodiesOn(bob, old)).rejects.toThrow(NO_RADAR);
  expect(await bodiesOn(bob, third)).toEqual(["hello"]);
});

test("search engines are let in only by the latest call", async ({ app, ada }) => {
  const radarId = await seedRadar(ada);
  const stored = () => app.db.selectFrom("radars").select("allowSearchEngines").execute();

  await publish(ada, radarId, { allowSearchEngines: true });
  expect(await stored()).toEqual([{ allowSearchEngines: true }]);
  await publish(ada, radarId);
  expect(await stored()).toEqual([{ allowSearchEngines: false }]);
});

test("a public radar shows its theme", async ({ ada, bob }) => {
  const radarId = await seedRadar(ada);
  expect((await ada.call("read_radar", { radarId })).radar).not.toHaveProperty("theme");

  const { radar } = await bob.call("read_radar", { radarId: await publish(ada, radarId) });

  expect(Object.keys(radar.theme)).toHaveLength(9);
  expect(radar).toMatchObject({ canWrite: false, theme: { surface: "default" } });
});

test("a link shows live blips, and nothing of the archive, the topic or the people", async ({
  app,
  ada,
  bob,
}) => {
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada, { template: "kanban", topicId });
  const live = await seedBlip(ada, radarId, "#live");
  await seedBlip(ada, radarId, { title: "Gone", body: "#gone", status: "done", supersedes: live });
  await ada.call("share_topic", { topicId, email: bob.user.email });
  const slug = await publish(ada, radarId);
  app.advanceClock(31 * DAY);
  const read = (client) => client.call("read_radar", { radarId: slug, includeArchived: true });

  const page = await read(bob);

  expect(page).toMatchObject({ radar: { blipCount: 1 }, blips: [{ id: live }] });
  expect(JSON.stringify(page)).not.toMatch(/gone|archivedCount|topic|example\.com/i);
  expect(JSON.stringify(page)).not.toContain(ada.user.id);
  expect(await bodiesOn(bob, slug, { includeArchived: true, q: "gone" })).toEqual([]);
  expect((await bob.call("list_tags", { radarId: slug })).tags).toEqual([
    { tag: "live", count: 1 },
  ]);
  expect(await read(ada)).toMatchObject({ radar: { archivedCount: 1, topic: { id: topicId } } });
});

test("a link is no role, and the ids that it shows open nothing", async ({ ada, bob }) => {
  const radarId = await seedRadar(ada);
  const blipId = await seedBlip(ada, radarId);
  const slug = await publish(ada, radarId);

  await expect(bob.call("list_radar_members", { radarId: slug })).rejects.toThrow(LINK_ONLY);
  await expect(hide(bob, slug)).rejects.toThrow(LINK_ONLY);
  await expect(bodiesOn(bob, radarId)).rejects.toThrow(NO_RADAR);
  await expect(getBlip(bob, blipId)).rejects.toThrow(NO_BLIP);
  expect(await rolesOf(bob)).toEqual({});

  await ada.call("share_radar", { radarId: slug, email: bob.user.email, role: "editor" });
  expect((await bob.call("list_radar_members", { radarId: slug })).members).toHaveLength(2);
  await expect(hide(bob, slug)).rejects.toThrow(OWNER_ONLY);
});

test("the drop box, a smart radar and any past Helpdesk stay private", async ({ ada }) => {
  const former = await seedRadar(ada);
  for (const template of ["helpdesk", "stream"]) {
    await ada.call("update_radar", { radarId: former, template });
  }
  const smart = await ada.call("create_smart_radar", { name: "S", filter: { tags: ["x"] } });
  const refusals = [
    [(await ada.call("drop", { body: "x" })).radarId, "The drop box cannot be published"],
    [smart.id, "A smart radar cannot be published"],
    [await seedRadar(ada, { template: "helpdesk" }), "is or ever was a Helpdesk"],
    [former, "is or ever was a Helpdesk"],
  ];
  for (const [radarId, words] of refusals) {
    await expect(publish(ada, radarId)).rejects.toThrow(words);
    await expect(hide(ada, radarId, { rotateLink: true })).rejects.toThrow(words);
    expect((await hide(ada, radarId)).publicUrl).toBeNull();
  }
});

test("a public radar cannot become a Helpdesk", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  await publish(ada, radarId);

  await expect(ada.call("update_radar", { radarId, template: "helpdesk" })).rejects.toThrow(
    "A public radar cannot be a helpdesk",
  );
  await publish(ada, radarId);
});
