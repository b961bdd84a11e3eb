import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { email, topicId, topicRef, uuid } from "../fields.ts";
import { NO_CASCADE_NOTE } from "../topics/reading.ts";
import * as members from "./topic-members.ts";

export const shareTopic = defineTool({
  name: "share_topic",
  description:
    "Add an existing account to a topic, or change its role there. " +
    "This opens none of its radars: for that use share_radar.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({
    topicId: topicRef,
    email,
    role: z.enum(["viewer", "editor"]).default("viewer"),
  }),
  examples: [
    "add my colleague to the Work folder",
    "let her join this group of projects",
    "make him an editor of the team space",
    "share the whole collection with a teammate",
    "change someone's role in the folder",
    "add a member to a topic",
    "invite Sam to this folder",
    "bring the new hire into our section",
    "she should be part of the team space",
  ],
  async handler({ topicId: target, ...share }, context) {
    const status = await members.shareTopic(context, target, share);
    // A connection can neither share a cascading topic nor invite, so these never vary.
    const fixed = { radarsGranted: 0, approved: false, inviteUrl: null, note: NO_CASCADE_NOTE };
    return { status, ...share, ...fixed };
  },
});

export const listTopicMembers = defineTool({
  name: "list_topic_members",
  description: "List a topic's owner, members and waiting invitations, with their roles.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ topicId: topicRef }),
  examples: [
    "who is in this folder",
    "show the people in the team space",
    "who owns that group of projects",
    "has everyone I invited to the collection joined",
    "which members of the group are editors",
    "list a topic's members and roles",
    "who did I share this folder with",
    "who belongs to that section",
    "roster of this group",
  ],
  handler: (input, context) => members.listTopicMembers(context, input.topicId),
});

export const removeTopicMember = defineTool({
  name: "remove_topic_member",
  description:
    "End someone's membership of a topic, and any access that it gave. " +
    "Their direct grants on its radars stay.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true, idempotent: true },
  input: z.object({ topicId, userId: uuid.describe("From list_topic_members.") }),
  examples: [
    "take him out of the folder",
    "she left the team, remove her from our space",
    "kick someone out of this group of projects",
    "stop sharing the collection with the contractor",
    "drop a person from the group",
    "remove a member from a topic",
    "he shouldn't be in this folder any longer",
    "end her membership of the section",
    "revoke someone's place in the team space",
  ],
  async handler(input, context) {
    await members.removeTopicMember(context, input.topicId, input.userId);
    return { removed: input.userId };
  },
});

export const revokeTopicInvite = defineTool({
  name: "revoke_topic_invite",
  description:
    "Withdraw a waiting invitation to a topic. For someone who has joined use remove_topic_member.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true, idempotent: true },
  input: z.object({ topicId, email }),
  examples: [
    "cancel the invite to my folder",
    "I invited the wrong address to the team space",
    "take back the pending invitation to this group",
    "uninvite someone who hasn't joined the collection yet",
    "revoke a pending topic invitation",
    "I changed my mind about asking her into the folder",
    "they never accepted, withdraw the offer to join the group",
    "rescind the section invite",
  ],
  async handler(input, context) {
    await members.revokeTopicInvite(context, input.topicId, input.email);
    return { revoked: true };
  },
});
