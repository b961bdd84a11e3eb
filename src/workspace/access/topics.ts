import { sql } from "kysely";
import { requireScope } from "../../accounts/scopes.ts";
import { notFound, Refusal } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { parseId } from "../fields.ts";
import type { Topic } from "../model.ts";
import type { Role } from "./policy.ts";

export interface ReadableTopic extends Topic {
  role: Role;
}

/** The topics that the actor owns or belongs to, archived ones too, or the one with this id. */
export function readableTopics({ db, actor }: Context, id?: string): Promise<ReadableTopic[]> {
  const userId = actor.user.id;
  const places = db
    .selectFrom("topics")
    .select(["id as topicId", sql.lit<Role>("owner").as("role")])
    .where("ownerId", "=", userId)
    .unionAll(
      db.selectFrom("topicMembers").select(["topicId", "role"]).where("userId", "=", userId),
    );
  return db
    .selectFrom(places.as("places"))
    .innerJoin("topics", "topics.id", "places.topicId")
    .selectAll("topics")
    .select("places.role")
    .where((eb) => eb.and({ "places.topicId": id }))
    .execute();
}

/** The topic that an argument names, if the actor owns it or belongs to it. */
export async function openTopic(context: Context, id: string): Promise<ReadableTopic> {
  const [topic] = await readableTopics(context, parseId(id));
  if (!topic) throw notFound("topic", "list_topics");
  return topic;
}

/** Only its owner changes a topic. */
export async function openOwnTopic(context: Context, id: string): Promise<ReadableTopic> {
  requireScope(context.actor.scope, "radars:manage");
  const topic = await openTopic(context, id);
  if (topic.role === "owner") return topic;
  throw new Refusal("Only the owner can do that: ask the topic's owner.");
}
