import { expect } from "vitest";
import { createRadar, updateRadar } from "../../../src/workspace/radars/service.ts";
import { test } from "../../support/app.ts";
import { NO_RADAR, seedBlip, seedRadar, UNUSED_ID } from "../scene.ts";
import { NO_TOPIC, OWNER_ONLY, person, personOnly, rolesOf, seedTopic } from "./scene.ts";

const names = (items) => items.map(({ name }) => name);

test("a new topic is empty and private", async ({ app, ada, bob }) => {
  const made = await ada.call("create_topic", { name: " Work ", tagline: "Day job" });

  const { id } = made;
  expect(made).toEqual({ id, name: "Work", cascade: false, url: `${app.url}/topics/${id}` });
  const shown = { id, name: "Work", tagline: "Day job", cascade: false, role: "owner" };
  expect(await ada.call("list_topics")).toEqual([{ ...shown, radarCount: 0, memberCount: 1 }]);
  expect(await ada.call("read_topic", { topicId: id.toUpperCase() })).toEqual({
    topic: { ...shown, description: null },
    radars: [],
    note: expect.stringContaining("gives no access"),
  });
  expect(await bob.call("list_topics")).toEqual([]);
  await expect(bob.call("read_topic", { topicId: id })).rejects.toThrow(NO_TOPIC);
});

test("bad input to a topic tool names its cause", async ({ app, ada }) => {
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada);
  const reader = await app.connect(ada, { scope: "radars:read" });
  const refusals = [
    ["create_topic", { name: "  " }, "name must have at least 1 character"],
    ["create_topic", { name: "x", accent: "beige" }, "accent must be one of ember"],
    ["list_topics", { includeArchived: "yes" }, "includeArchived must be true or false"],
    ["read_topic", { topicId: "work" }, "an id in the request is not a valid id"],
    ["update_topic", { topicId }, "Nothing to change"],
    ["update_topic", { topicId, position: 10_000 }, "position must be at most 9999"],
    ["update_topic", { topicId, name: "x", cascade: false }, personOnly("switch the topic's")],
    ["delete_topic", { topicId: "work" }, "topicId must be a UUID"],
    ["set_radar_topic", { radarId }, "topicId is required"],
    ["set_radar_topic", { radarId, topicId: "" }, "an id in the request is not a valid id"],
  ];
  for (const [tool, args, words] of refusals) {
    await expect(ada.call(tool, args), tool).rejects.toThrow(words);
  }
  await expect(seedTopic(reader)).rejects.toThrow("was not granted radars:write");
  expect(names(await ada.call("list_topics"))).toEqual(["Work"]);
});

test("topics are listed by position, then name, without the archived", async ({ ada }) => {
  const ids = {};
  for (const name of ["Zoo", "apples", "Bees", "Old"]) {
    ids[name] = await seedTopic(ada, { name, tagline: "x", description: "y" });
  }

  await ada.call("update_topic", { topicId: ids.apples, position: 1, tagline: "" });
  await ada.call("update_topic", { topicId: ids.apples, description: null });
  const changes = { topicId: ids.Old, name: "older", archived: true };

  expect(await ada.call("update_topic", changes)).toEqual({
    id: ids.Old,
    name: "older",
    archived: true,
  });
  expect(names(await ada.call("list_topics"))).toEqual(["Bees", "Zoo", "apples"]);
  const all = await ada.call("list_topics", { includeArchived: true });
  expect(names(all)).toEqual(["Bees", "older", "Zoo", "apples"]);
  const { topic } = await ada.call("read_topic", { topicId: ids.apples });
  expect(topic).toMatchObject({ tagline: null, description: null });
});

test("three tools put a radar in a topic, and every reader of it says so", async ({ ada }) => {
  const topicId = await seedTopic(ada);
  const topic = { id: topicId, name: "Work" };
  const made = await seedRadar(ada, { name: "Made", topicId });
  const updated = await seedRadar(ada, { name: "Updated" });
  const moved = await seedRadar(ada, { name: "Moved" });
  await ada.call("update_radar", { radarId: updated, topicId, archived: true });
  await seedBlip(ada, made);
  await ada.call("drop", { body: "unsorted" });

  const move = { radarId: moved, topicId };
  expect(await ada.call("set_radar_topic", move)).toEqual(move);

  expect((await ada.call("read_topic", { topicId })).radars).toEqual([
    { id: made, name: "Made", tagline: null, blipCount: 1, role: "owner", canWrite: true },
    { id: moved, name: "Moved", tagline: null, blipCount: 0, role: "owner", canWrite: true },
  ]);
  expect(await ada.call("list_topics")).toMatchObject([{ radarCount: 2 }]);
  expect((await ada.call("read_radar", { radarId: updated })).radar.topic).toEqual(topic);
  expect((await ada.call("read_drop_box")).radars).toMatchObject([{ topic }, { topic }]);

  const out = { radarId: moved, topicId: null };
  expect(await ada.call("set_radar_topic", out)).toEqual(out);
  const grouped = (await ada.call("list_radars")).filter((radar) => "topic" in radar);
  expect(grouped).toMatchObject([{ id: made, topic }]);
});

test("only a standard radar's primary owner groups it, in their own topic", async ({
  app,
  ada,
  bob,
}) => {
  const topicId = await seedTopic(ada);
  const bobs = await seedTopic(bob);
  const radarId = await seedRadar(ada, { topicId });
  const box = (await ada.call("drop", { body: "x" })).radarId;
  const smart = await ada.call("create_smart_radar", { name: "S", filter: { tags: ["x"] } });
  await person(app, ada).shareRadar(radarId, "bob", "owner");
  await person(app, ada).shareTopic(topicId, "bob", "editor");
  const refusals = [
    [ada, { radarId: box, topicId }, "The drop box cannot be in a topic."],
    [ada, { radarId: smart.id, topicId }, "A smart radar cannot be in a topic."],
    [ada, { radarId, topicId: bobs }, NO_TOPIC],
    [ada, { radarId: UNUSED_ID, topicId }, NO_RADAR],
    [bob, { radarId, topicId: bobs }, "Only a radar's primary owner"],
    [bob, { radarId: await seedRadar(bob), topicId }, OWNER_ONLY],
  ];
  for (const [client, args, words] of refusals) {
    await expect(client.call("set_radar_topic", args)).rejects.toThrow(words);
    await expect(client.call("update_radar", args)).rejects.toThrow(words);
  }
  const writer = await app.connect(ada, { scope: "radars:write" });
  await expect(seedRadar(writer, { topicId })).rejects.toThrow("not granted radars:manage");
  await expect(seedRadar(bob, { topicId })).rejects.toThrow(OWNER_ONLY);
  await seedRadar(writer, { topicId: null });

  await bob.call("set_radar_topic", { radarId, topicId: null });
  expect((await ada.call("read_topic", { topicId })).radars).toEqual([]);
});

test("a full topic takes no more, but keeps its own", async ({ app, ada }) => {
  const topicId = await seedTopic(ada);
  const outside = await seedRadar(ada);
  const inside = await seedRadar(ada, { topicId });
  for (let count = 1; count < 200; count++) {
    await createRadar(app.inPerson(ada), { name: `R${count}`, topicId });
  }

  const full = "A topic holds at most 200 radars";
  await expect(seedRadar(ada, { topicId })).rejects.toThrow(full);
  await expect(ada.call("set_radar_topic", { radarId: outside, topicId })).rejects.toThrow(full);
  await ada.call("set_radar_topic", { radarId: inside, topicId });
  expect(await ada.call("delete_topic", { topicId })).toEqual({ radarsFreed: 200 });
});

test("only the person adds a radar to a topic that would share it", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  await person(app, ada).cascade(topicId);
  await seedRadar(ada, { name: "While alone", topicId });
  const radarId = await seedRadar(ada, { name: "Later" });
  const refusal = personOnly("add the radar to this topic");

  await person(app, ada).shareTopic(topicId, "nobody");
  await expect(seedRadar(ada, { topicId })).rejects.toThrow(refusal);
  await ada.call("revoke_topic_invite", { topicId, email: "nobody@example.com" });
  await person(app, ada).shareTopic(topicId, "bob");
  await expect(ada.call("set_radar_topic", { radarId, topicId })).rejects.toThrow(refusal);
  await expect(ada.call("update_radar", { radarId, topicId, name: "x" })).rejects.toThrow(refusal);
  expect(await rolesOf(bob)).toEqual({ "While alone": "viewer" });

  await updateRadar(app.inPerson(ada), radarId, { topicId });
  expect(await rolesOf(bob)).toEqual({ "While alone": "viewer", Later: "viewer" });
});

test("deleting a topic keeps its radars and their direct grants", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  const shared = await seedRadar(ada, { name: "Shared", topicId });
  await seedRadar(ada, { name: "Cascaded", topicId });
  await person(app, ada).shareRadar(shared, "bob");
  await person(app, ada).shareTopic(topicId, "bob", "editor");
  await person(app, ada).cascade(topicId);
  await expect(bob.call("delete_topic", { topicId })).rejects.toThrow(OWNER_ONLY);
  await expect(bob.call("update_topic", { topicId, name: "x" })).rejects.toThrow(OWNER_ONLY);

  expect(await ada.call("delete_topic", { topicId })).toEqual({ radarsFreed: 2 });

  expect(await rolesOf(ada)).toEqual({ Shared: "owner", Cascaded: "owner" });
  expect(await rolesOf(bob)).toEqual({ Shared: "viewer" });
  await expect(ada.call("delete_topic", { topicId })).rejects.toThrow(NO_TOPIC);
});

test("topic: searches the readable radars in a topic that the caller can see", async ({
  app,
  ada,
  bob,
}) => {
  const topicId = await seedTopic(ada, { name: "Day Job" });
  const shared = await seedRadar(ada, { topicId });
  await seedBlip(ada, shared, "shared");
  await seedBlip(ada, await seedRadar(ada, { topicId }), "kept back");
  await seedBlip(ada, await seedRadar(ada), "outside");
  await person(app, ada).shareRadar(shared, "bob");
  const found = async (client, query) =>
    (await client.call("search_blips", { query })).blips.map(({ body }) => body);

  for (const name of [topicId, '"day job"', "day-job", "JOB"]) {
    expect(await found(ada, `topic:${name}`)).toEqual(["kept back", "shared"]);
  }
  expect(await found(ada, "-topic:day-job")).toEqual(["outside"]);
  expect((await bob.call("search_blips", { query: "topic:day-job" })).unresolved).toBe(true);
  expect((await bob.call("search_suggestions")).topics).toEqual([]);

  await person(app, ada).shareTopic(topicId, "bob");
  expect(await found(bob, "topic:day-job")).toEqual(["shared"]);
  const { topics } = await bob.call("search_suggestions");
  expect(topics).toEqual([{ id: topicId, name: "Day Job", slug: "day-job" }]);
});
