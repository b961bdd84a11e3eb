import { z } from "zod";
import { cursor } from "../cursor.ts";
import { defineTool } from "../define-tool.ts";
import { pageLimit, radarId, uuid } from "../fields.ts";
import { NOTIFICATION_KINDS } from "./model.ts";
import * as settings from "./settings.ts";
import * as tray from "./tray.ts";

export const listNotifications = defineTool({
  name: "list_notifications",
  description:
    "List what happened while the person was away, newest first: mentions, comments, shares, " +
    "reminders. Repeats on one blip fold into a line with a count; list_comments has the thread.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    unreadOnly: z.boolean().default(false),
    radarId: radarId.optional(),
    kind: z.enum(NOTIFICATION_KINDS).optional(),
    limit: pageLimit(100, 30),
    cursor,
  }),
  examples: [
    "what did I miss since yesterday",
    "has anyone mentioned or tagged me",
    "show my unread alerts",
    "did somebody reply to my note",
    "anything new that needs my attention",
    "check my notifications",
    "what happened while I was away",
    "any updates for me",
    "has someone shared anything with me recently",
  ],
  handler: (input, context) => tray.listNotifications(context, input),
});

export const markNotificationsRead = defineTool({
  name: "mark_notifications_read",
  description:
    "Clear notifications that were dealt with, by one of ids (preferred), radarId or all. " +
    "Deletes nothing.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    ids: z.array(uuid).min(1).max(200).optional().describe("From list_notifications."),
    radarId: radarId.optional(),
    all: z.literal(true).optional(),
    read: z.boolean().default(true).describe("False puts ids back as unread."),
  }),
  examples: [
    "dismiss those alerts",
    "mark everything as read",
    "I've handled that mention, clear it",
    "clear the unread updates from this project",
    "flag that notification as unread again",
    "mark notifications as read",
    "I'm all caught up",
    "bring my unread count to zero",
    "I'm done with these pings",
  ],
  handler: (input, context) => tray.markRead(context, input),
});

export const markNotificationsSeen = defineTool({
  name: "mark_notifications_seen",
  description:
    "Note that the notification tray was looked at. Items stay unread: " +
    "mark_notifications_read clears them.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({}),
  examples: [
    "reset the badge on the bell",
    "I've glanced at my alerts but keep them unread",
    "get rid of the new-activity dot",
    "acknowledge the tray without dismissing anything",
    "stop showing these updates as new",
    "mark notifications as seen",
    "I've looked at the bell, nothing more",
    "hide the red counter but leave the items to read",
    "note that I saw them, I'll deal with them later",
  ],
  handler: (_input, context) => tray.markSeen(context),
});

export const getNotificationSettings = defineTool({
  name: "get_notification_settings",
  description:
    "Read the person's email and push preferences and their notification level on each radar. " +
    "Only they can change these, in the console.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({}),
  examples: [
    "which projects have I muted",
    "do I get an email when someone comments",
    "why am I not being alerted about this board",
    "am I following everything on that list",
    "show my alert preferences",
    "get my notification preferences",
    "are push notifications switched on",
    "how much does this board notify me",
    "what am I set up to be emailed about",
  ],
  handler: (_input, context) => settings.getNotificationSettings(context),
});
