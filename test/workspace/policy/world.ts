import { createBlip } from "../../../src/workspace/blips/capture.ts";
import { createComment } from "../../../src/workspace/comments/service.ts";
import { createDashboard } from "../../../src/workspace/dashboards/service.ts";
import { createRadar, deleteRadar, updateRadar } from "../../../src/workspace/radars/service.ts";
import { createAccount } from "../../../src/workspace/sharing/invitations.ts";
import { setVisibility } from "../../../src/workspace/sharing/publishing.ts";
import { removeRadarMember, shareRadar } from "../../../src/workspace/sharing/radar-grants.ts";
import { removeTopicMember, shareTopic } from "../../../src/workspace/sharing/topic-members.ts";
import { createTopic, deleteTopic, setCascade } from "../../../src/workspace/topics/service.ts";
import { CALLER, PEOPLE, radarRole, topicOf, topicRole } from "./model.ts";

/**
 * Makes a plan real, with new accounts who act in person. Each topic and radar has a `word` that
 * stands in all its text, so that a reply can be searched for it.
 */
export async function buildWorld(app, plan) {
  const people = [];
  for (const index of PEOPLE) {
    const user = await createAccount(app.db, { email: `p${index}@example.com` });
    people.push(app.inPerson({ user }));
  }
  const topics = [];
  for (const [index, topic] of plan.topics.entries()) {
    topics.push(await buildTopic(people, topic, `folder${index}x`));
  }
  const radars = [];
  for (const [index, radar] of plan.radars.entries()) {
    const built = await buildRadar(people, radar, `board${index}x`, topics[radar.topic]?.id);
    radars.push({ ...built, role: radarRole(plan, radar), topic: topicOf(plan, radar) });
  }
  return { user: people[CALLER].actor.user, topics, radars, own: await buildOwn(app, people) };
}

async function buildTopic(people, plan, word) {
  const owner = people[plan.owner];
  const { id } = await createTopic(owner, { name: word });
  if (plan.cascade !== "never") await setCascade(owner, id, true);
  await giveGrants(people, plan, id, shareTopic, removeTopicMember);
  if (plan.cascade === "once") await setCascade(owner, id, false);
  return { plan, id, word, role: topicRole(plan), remove: () => deleteTopic(owner, id) };
}

async function buildRadar(people, plan, word, topicId) {
  const owner = people[plan.owner];
  const { id } = await createRadar(owner, { name: word, template: "reading", topicId });
  const blip = await createBlip(owner, id, { body: `#common #${word}` });
  const { comment } = await createComment(owner, { blipId: blip.id, body: word });
  await giveGrants(people, plan, id, shareRadar, removeRadarMember);
  const show = (visibility) => setVisibility(owner, id, { visibility, allowSearchEngines: false });
  const slug = plan.public === "never" ? undefined : (await show("public")).publicSlug;
  if (plan.public === "once") await show("private");
  const ungrouped = plan.grouped === "once" ? { topicId: null } : {};
  await updateRadar(owner, id, { archived: plan.archived, ...ungrouped });
  const remove = () => deleteRadar(owner, id, word);
  return { plan, id, word, slug, blipId: blip.id, commentId: comment.id, remove };
}

async function giveGrants(people, plan, id, share, remove) {
  for (const [index, { role, ended }] of plan.grants.entries()) {
    if (!role || index === plan.owner) continue;
    const { user } = people[index].actor;
    await share(people[plan.owner], id, { email: user.email, role });
    if (ended) await remove(people[plan.owner], id, user.id);
  }
}

/** What the caller has in every world, to try on the rest. The smart radar is another's. */
async function buildOwn(app, [caller, other]) {
  const client = await app.connect(caller.actor);
  const { id: blipId } = await client.call("drop", { body: "mine" });
  const { id: radarId } = await createRadar(caller, { name: "Mine" });
  const { id: topicId } = await createTopic(caller, { name: "Mine" });
  const filter = { tags: ["common"], match: "any" };
  const { id: smartId } = await createRadar(other, { name: "Smart", filter });
  await shareRadar(other, smartId, { email: caller.actor.user.email, role: "viewer" });
  const { id: dashboardId } = await createDashboard(caller, "Mine");
  const config = { type: "query", title: "All", query: "tag:common", groupByRadar: true };
  const append = [{ radarId: null, config }];
  const [widget] = (await client.call("update_dashboard", { dashboardId, append })).widgets;
  return { blipId, radarId, topicId, smartId, dashboardId, widgetId: widget.id };
}
