import { expect } from "vitest";
import { setCascade } from "../../../src/workspace/topics/service.ts";
import { test } from "../../support/app.ts";
import { READ_ONLY, seedBlip, seedRadar, UNUSED_ID } from "../scene.ts";
import { NO_TOPIC, OWNER_ONLY, person, personOnly, rolesOf, seedTopic } from "./scene.ts";

const email = "bob@example.com";

test("a member sees the topic, and only the radars that they could read anyway", async ({
  ada,
  bob,
}) => {
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada, { name: "Shared", topicId });
  await seedRadar(ada, { name: "Hidden", topicId });
  await ada.call("share_radar", { radarId, email });
  expect((await bob.call("list_radars"))[0]).not.toHaveProperty("topic");
  expect((await bob.call("read_radar", { radarId })).radar).not.toHaveProperty("topic");

  expect(await ada.call("share_topic", { topicId, email: " Bob@Example.com " })).toEqual({
    status: "added",
    email,
    role: "viewer",
    radarsGranted: 0,
    approved: false,
    inviteUrl: null,
    note: expect.stringContaining("share_radar"),
  });
  const again = await ada.call("share_topic", { topicId, email, role: "editor" });

  expect(again).toMatchObject({ status: "updated", role: "editor" });
  expect(await bob.call("list_topics")).toMatchObject([
    { role: "editor", radarCount: 1, memberCount: 2 },
  ]);
  expect((await bob.call("read_topic", { topicId })).radars).toMatchObject([
    { name: "Shared", role: "viewer", canWrite: false },
  ]);
  expect(await bob.call("list_radars")).toMatchObject([{ topic: { id: topicId } }]);
});

test("share_topic leaves cascades and strangers to the person", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  const share = (client, more) => client.call("share_topic", { topicId, email, ...more });

  await expect(share(bob)).rejects.toThrow(NO_TOPIC);
  await expect(share(ada, { email: ada.user.email })).rejects.toThrow("You own this topic");
  await expect(share(ada, { role: "owner" })).rejects.toThrow("role must be one of viewer, editor");
  await expect(share(ada, { email: "new@example.com" })).rejects.toThrow(personOnly("invite"));
  await share(ada);
  await expect(share(bob, { role: "editor" })).rejects.toThrow(OWNER_ONLY);
  await person(app, ada).cascade(topicId);
  await expect(share(ada, { role: "editor" })).rejects.toThrow(personOnly("share this cascading"));

  expect(await bob.call("list_topics")).toMatchObject([{ role: "viewer", memberCount: 2 }]);
});

test("only its owner, in person, switches a topic's cascade", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  await ada.call("share_topic", { topicId, email, role: "editor" });
  const context = app.inPerson(ada);
  const asToken = { ...context, actor: { ...context.actor, connection: { id: "t", label: "t" } } };

  await expect(setCascade(asToken, topicId, true)).rejects.toThrow(personOnly("switch"));
  await expect(person(app, bob).cascade(topicId)).rejects.toThrow(OWNER_ONLY);

  expect(await ada.call("list_topics")).toMatchObject([{ cascade: false }]);
});

test("a cascade adds to direct grants, and leaves them as they were", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada, { name: "Raised", topicId });
  const equal = await seedRadar(ada, { name: "Equal", topicId });
  await seedRadar(ada, { name: "Opened", topicId });
  await ada.call("share_radar", { radarId, email });
  await ada.call("share_radar", { radarId: equal, email, role: "editor" });
  await ada.call("share_topic", { topicId, email, role: "editor" });

  await person(app, ada).cascade(topicId);
  await ada.call("update_topic", { topicId, archived: true });

  expect((await bob.call("list_radars")).map((r) => [r.name, r.role, r.accessVia])).toEqual([
    ["Opened", "editor", "topic"],
    ["Equal", "editor", undefined],
    ["Raised", "editor", "topic"],
  ]);
  expect((await bob.call("read_topic", { topicId })).note).toContain("This topic cascades");
  await seedBlip(bob, radarId);

  await person(app, ada).cascade(topicId, false);

  expect(await rolesOf(bob)).toEqual({ Raised: "viewer", Equal: "editor" });
  await expect(seedBlip(bob, radarId)).rejects.toThrow(READ_ONLY);
});

test("members are listed owner first, invitations last", async ({ app, ada, bob }) => {
  const topicId = await seedTopic(ada);
  await person(app, ada).shareTopic(topicId, "new", "editor");
  await expect(bob.call("list_topic_members", { topicId })).rejects.toThrow(NO_TOPIC);
  await ada.call("share_topic", { topicId, email });

  const createdAt = expect.stringMatching(/^\d{4}-.+Z$/);
  const joined = { pending: false, createdAt };
  expect(await bob.call("list_topic_members", { topicId })).toEqual([
    { userId: ada.user.id, email: "ada@example.com", name: "ada", role: "owner", ...joined },
    { userId: bob.user.id, email, name: "bob", role: "viewer", ...joined },
    { userId: "", email: "new@example.com", name: null, role: "editor", pending: true, createdAt },
  ]);
  expect(await bob.call("list_topics")).toMatchObject([{ memberCount: 2 }]);
});

test("a removed member loses the cascade at once, and keeps direct grants", async ({
  app,
  ada,
  bob,
}) => {
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada, { name: "Direct", topicId });
  await seedRadar(ada, { name: "Cascaded", topicId });
  await ada.call("share_radar", { radarId, email });
  await ada.call("share_topic", { topicId, email, role: "editor" });
  await person(app, ada).cascade(topicId);
  const remove = (client, userId) => client.call("remove_topic_member", { topicId, userId });

  await expect(remove(bob, bob.user.id)).rejects.toThrow(OWNER_ONLY);
  await expect(remove(ada, ada.user.id)).rejects.toThrow("A topic's owner cannot be removed");
  for (const userId of [bob.user.id, bob.user.id, UNUSED_ID]) {
    expect(await remove(ada, userId)).toEqual({ removed: userId });
  }

  expect(await rolesOf(bob)).toEqual({ Direct: "viewer" });
  expect(await bob.call("list_topics")).toEqual([]);
});
