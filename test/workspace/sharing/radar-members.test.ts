import { expect } from "vitest";
import { removeRadarMember } from "../../../src/workspace/sharing/radar-grants.ts";
import { test } from "../../support/app.ts";
import { NO_RADAR, seedBlip, seedRadar, UNUSED_ID } from "../scene.ts";
import { OWNER_ONLY, person, personOnly, rolesOf, seedTopic } from "./scene.ts";

const email = "bob@example.com";

test("a grant is added, changed and removed", async ({ ada, bob }) => {
  const radarId = await seedRadar(ada);

  expect(await ada.call("share_radar", { radarId, email: " BOB@example.com" })).toEqual({
    status: "added",
    email,
    role: "viewer",
    approved: false,
    inviteUrl: null,
  });
  expect(await rolesOf(bob)).toEqual({ Notes: "viewer" });

  const raised = await ada.call("share_radar", { radarId, email, role: "editor" });
  expect(raised).toMatchObject({ status: "updated", role: "editor" });
  await seedBlip(bob, radarId);

  for (const userId of [bob.user.id, bob.user.id, UNUSED_ID]) {
    expect(await ada.call("remove_radar_member", { radarId, userId })).toEqual({ removed: userId });
  }
  await expect(bob.call("read_radar", { radarId })).rejects.toThrow(NO_RADAR);
});

test("share_radar says why it refuses", async ({ app, ada, bob }) => {
  const radarId = await seedRadar(ada);
  const box = (await ada.call("drop", { body: "x" })).radarId;
  const refusals = [
    [{ role: "owner" }, personOnly("grant the owner role")],
    [{ radarId: box }, personOnly("share the drop box")],
    [{ email: "new@example.com" }, personOnly("invite this address")],
    [{ email: ada.user.email }, "That address is yours or the primary owner's"],
    [{ email: "bob" }, "email must be an email address"],
    [{ email: `${"b".repeat(320)}@example.com` }, "email must have at most 320 characters"],
  ];
  for (const [args, words] of refusals) {
    await expect(ada.call("share_radar", { radarId, email, ...args })).rejects.toThrow(words);
  }
  expect(await rolesOf(bob)).toEqual({});

  await person(app, ada).shareRadar(box, "bob");
  await ada.call("share_radar", { radarId, email, role: "editor" });
  await expect(bob.call("share_radar", { radarId, email })).rejects.toThrow(OWNER_ONLY);
  expect(await rolesOf(bob)).toEqual({ Notes: "editor", "Drop Box": "viewer" });
});

test("a co-owner shares too, and only a person unmakes one", async ({ app, ada, bob }) => {
  const cleo = await app.signUp("cleo");
  const radarId = await seedRadar(ada);
  await person(app, ada).shareRadar(radarId, "bob", "owner");
  const remove = (client, { user }) =>
    client.call("remove_radar_member", { radarId, userId: user.id });

  await bob.call("share_radar", { radarId, email: cleo.user.email });
  await expect(remove(cleo, bob)).rejects.toThrow(OWNER_ONLY);
  await remove(bob, cleo);
  for (const { user } of [ada, bob]) {
    await expect(bob.call("share_radar", { radarId, email: user.email })).rejects.toThrow(
      "That address is yours or the primary owner's",
    );
  }
  await expect(remove(bob, ada)).rejects.toThrow("A radar's primary owner cannot be removed.");
  await expect(remove(ada, bob)).rejects.toThrow(personOnly("remove a co-owner"));
  await expect(ada.call("share_radar", { radarId, email })).rejects.toThrow(
    personOnly("change a co-owner's role"),
  );
  expect(await rolesOf(bob)).toEqual({ Notes: "owner" });

  await person(app, ada).shareRadar(radarId, "bob", "editor");
  expect(await rolesOf(bob)).toEqual({ Notes: "editor" });
  await person(app, ada).shareRadar(radarId, "bob", "owner");
  await removeRadarMember(app.inPerson(ada), radarId, bob.user.id);
  expect(await rolesOf(bob)).toEqual({});
});

test("each reader is listed once, by how they got in", async ({ app, ada, bob }) => {
  const [cleo, dan] = [await app.signUp("cleo"), await app.signUp("dan")];
  const topicId = await seedTopic(ada);
  const radarId = await seedRadar(ada, { topicId });
  const inPerson = person(app, ada);
  await inPerson.shareRadar(radarId, "new", "editor");
  await inPerson.shareTopic(topicId, "cleo");
  await inPerson.shareTopic(topicId, "bob", "editor");
  await inPerson.cascade(topicId);
  await inPerson.shareRadar(radarId, "bob");
  await inPerson.shareRadar(radarId, "dan");
  const seenBy = (client) => client.call("list_radar_members", { radarId });

  const { members, agents } = await seenBy(cleo);

  expect(agents).toEqual([]);
  expect(members).toMatchObject([
    { userId: ada.user.id, role: "owner", via: "owner", viaTopic: null, pending: false },
    { userId: bob.user.id, email, name: "bob", role: "editor", via: "member", viaTopic: null },
    { name: "dan", role: "viewer", via: "member", viaTopic: null },
    { name: "cleo", role: "viewer", via: "topic", viaTopic: { id: topicId, name: "Work" } },
    { userId: "", email: "new@example.com", name: null, via: "member", pending: true },
  ]);
  // Dan is not in the topic, so he does not learn its name.
  expect((await seenBy(dan)).members[3]).toMatchObject({ via: "topic", viaTopic: null });

  await ada.call("remove_radar_member", { radarId, userId: bob.user.id });
  expect((await seenBy(bob)).members[3]).toMatchObject({ name: "bob", via: "topic" });
});
