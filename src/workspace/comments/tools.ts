import { z } from "zod";
import { isoTime } from "../../platform/clock.ts";
import { mentionablesOn, presentMentions } from "../blips/mentions.ts";
import { attributed, attribution } from "../bylines.ts";
import { cursor } from "../cursor.ts";
import { defineTool } from "../define-tool.ts";
import { blipId, pageLimit, uuid } from "../fields.ts";
import { body } from "./fields.ts";
import { listComments as presentComments } from "./list.ts";
import * as comments from "./service.ts";

const commentId = uuid.describe("From list_comments.");

export const listComments = defineTool({
  name: "list_comments",
  description: "Read the conversation on a blip, oldest first, each reply under what it answers.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ blipId, limit: pageLimit(100, 50), cursor }),
  examples: [
    "what did people say about this card",
    "show the discussion under that note",
    "has anyone replied to my post",
    "catch me up on the thread",
    "read the feedback on the proposal",
    "get the comments on an item",
    "what are people saying on that ticket",
    "show the back and forth on this task",
    "were there any responses",
  ],
  handler: (input, context) => presentComments(context, input),
});

export const createComment = defineTool({
  name: "create_comment",
  description:
    "Comment on a blip in Markdown, or reply to a comment, leaving the blip as it is. " +
    "@handle mentions a reader of the radar: only when asked. To just agree, use react_to_blip.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    blipId,
    body,
    parentId: uuid.optional().describe("The comment to answer, from list_comments."),
    visibility: z
      .enum(["internal", "client"])
      .optional()
      .describe("Helpdesk only. A client reply waits for the owner's release."),
    ...attribution.shape,
  }),
  examples: [
    "leave a remark on that card",
    "reply to her question in the thread",
    "post a status update under the task",
    "draft an answer to the customer's ticket",
    "ping a teammate on this note",
    "add a comment to an item",
    "respond to what he wrote",
    "chime in on the discussion with my opinion",
    "tell them on the ticket that it's fixed",
  ],
  async handler(input, context) {
    const writer = await attributed(context, input);
    const { comment, radar } = await comments.createComment(writer, input);
    const { id, parentId, mentions, visibility } = comment;
    return {
      id,
      blipId: comment.blipId,
      parentId,
      createdAt: isoTime(comment.createdAt),
      ...(mentions.length > 0 && {
        mentioned: presentMentions(mentions, await mentionablesOn(context.db, radar.id)),
      }),
      ...(visibility !== "internal" && { visibility }),
    };
  },
});

export const updateComment = defineTool({
  name: "update_comment",
  description: "Rewrite one of the person's own comments.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ commentId, body, ...attribution.shape }),
  examples: [
    "reword what I replied earlier",
    "edit my remark on that card",
    "correct the date I gave in the thread",
    "revise the draft answer before it goes to the customer",
    "I misspoke in my reply, change it",
    "amend my response",
    "add a sentence to what I posted in the discussion",
  ],
  async handler(input, context) {
    const writer = await attributed(context, input);
    const comment = await comments.updateComment(writer, input.commentId, input.body);
    return { id: comment.id, body: comment.body, updatedAt: isoTime(comment.updatedAt) };
  },
});

export const deleteComment = defineTool({
  name: "delete_comment",
  description:
    "Delete a comment for good: the person's own, or any on a radar they own. Its replies stay.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: true },
  input: z.object({ commentId }),
  examples: [
    "delete my comment",
    "take back what I replied",
    "remove that rude remark from my board",
    "clear the spam out of the thread",
    "I posted the same answer twice, erase one",
    "remove a reply from the discussion",
    "I regret what I wrote under that post",
    "retract my response",
    "moderate an offensive comment away",
  ],
  async handler(input, context) {
    await comments.deleteComment(context, input.commentId);
    return { deleted: input.commentId };
  },
});
