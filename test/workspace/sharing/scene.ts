import { shareRadar } from "../../../src/workspace/sharing/radar-grants.ts";
import { shareTopic } from "../../../src/workspace/sharing/topic-members.ts";
import { setCascade } from "../../../src/workspace/topics/service.ts";

export const NO_TOPIC = "Not found: no such topic (list_topics gives valid ids).";
export const OWNER_ONLY = "Only the owner can do that";
export const LINK_ONLY = "A public link only lets you read this radar's blips";

export const personOnly = (act) =>
  `Only the person can do this, never a connection: ask them to ${act}`;

/** A new topic's id. */
export async function seedTopic(client, settings = {}) {
  return (await client.call("create_topic", { name: "Work", ...settings })).id;
}

/** The slug of the radar's public link. */
export async function publish(client, radarId, more = {}) {
  const args = { radarId, visibility: "public", ...more };
  return (await client.call("set_radar_visibility", args)).publicUrl.split("/").at(-1);
}

/** What the client's account does in person. A name stands for its address. */
export function person(app, client) {
  const context = app.inPerson(client);
  const share = (name, role = "viewer") => ({ email: `${name}@example.com`, role });
  return {
    cascade: (topicId, on = true) => setCascade(context, topicId, on),
    shareRadar: (radarId, ...to) => shareRadar(context, radarId, share(...to)),
    shareTopic: (topicId, ...to) => shareTopic(context, topicId, share(...to)),
  };
}

/** The client's role on each radar that it can read, by name. */
export async function rolesOf(client) {
  const radars = await client.call("list_radars", { includeArchived: true });
  return Object.fromEntries(radars.map(({ name, role }) => [name, role]));
}
