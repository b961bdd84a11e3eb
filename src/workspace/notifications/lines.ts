import { sql } from "kysely";
import { isoTime } from "../../platform/clock.ts";
import { shorten } from "../../platform/text.ts";
import type { Db } from "../../storage/database.ts";
import { type External, externalOf, fenceIfClients } from "../blips/client-text.ts";
import { squeezed } from "../text.ts";
import type { Notification, NotificationKind } from "./model.ts";

const NAME_LENGTH = 80;
const EXCERPT_LENGTH = 200;
/** Enough to fill an excerpt once runs of white space are squeezed. */
const TEXT_READ = 4 * EXCERPT_LENGTH;

/** A notification with the present names and text of what it refers to. */
export interface Line extends Notification {
  radarName: string | null;
  topicName: string | null;
  title: string | null;
  blipText: string | null;
  commentText: string | null;
  /** The names of the Helpdesk clients who wrote those texts, if any did. */
  blipClient: string | null;
  commentClient: string | null;
}

export interface PresentedLine extends Pick<Line, "id" | "kind" | "radarId" | "blipId"> {
  summary: string;
  excerpt?: string;
  external?: External;
  count?: number;
  radarName: string | null;
  topicId?: string;
  read: boolean;
  createdAt: string;
}

/** Newest first. It checks no access. */
export async function loadLines(db: Db, ids: string[]): Promise<Line[]> {
  if (ids.length === 0) return [];
  const length = sql.lit(TEXT_READ);
  return db
    .selectFrom("notifications")
    .leftJoin("radars", "radars.id", "notifications.radarId")
    .leftJoin("topics", "topics.id", "notifications.topicId")
    .leftJoin("blips", "blips.id", "notifications.blipId")
    .leftJoin("comments", "comments.id", "notifications.commentId")
    .selectAll("notifications")
    .select(["radars.name as radarName", "topics.name as topicName", "blips.title"])
    .select(["blips.clientName as blipClient", "comments.clientName as commentClient"])
    .select(sql<string | null>`substr(blips.body, 1, ${length})`.as("blipText"))
    .select(sql<string | null>`substr(comments.body, 1, ${length})`.as("commentText"))
    .where("notifications.id", "in", ids)
    .orderBy("raisedAt", "desc")
    .orderBy("notifications.id", "desc")
    .execute();
}

export function presentLine(line: Line): PresentedLine {
  const { id, kind, count, radarId, radarName, topicId, blipId } = line;
  return {
    id,
    kind,
    summary: summaryOf(line),
    excerpt: excerptOf(line),
    count: count > 1 ? count : undefined,
    radarId,
    radarName,
    topicId: topicId ?? undefined,
    blipId,
    read: line.readAt !== null,
    createdAt: isoTime(line.raisedAt),
  };
}

/** For a model, which must not take a client's words for the person's. A summary names the blip. */
export function presentFencedLine(line: Line): PresentedLine {
  const { blipClient, commentClient, commentText } = line;
  const presented = presentLine(line);
  const quoted = { clientName: commentText === null ? blipClient : commentClient };
  return {
    ...presented,
    summary: fenceIfClients({ clientName: blipClient }, presented.summary),
    excerpt: presented.excerpt && fenceIfClients(quoted, presented.excerpt),
    external: externalOf({ clientName: commentClient ?? blipClient }),
  };
}

type Sentence = (line: Line, blip: string) => string;

const SENTENCES: Record<NotificationKind, Sentence> = {
  mention: ({ cause, commentId }, blip) =>
    `${cause} mentioned you in ${commentId ? `a comment on ${blip}` : blip}.`,
  comment: ({ cause, count }, blip) =>
    count > 1
      ? `${count} comments on ${blip}, the latest from ${cause}.`
      : `${cause} commented on ${blip}.`,
  reaction: ({ cause, count }, blip) =>
    count > 1
      ? `${count} reactions to ${blip}, the latest from ${cause}.`
      : `${cause} reacted to ${blip}.`,
  reply_pending: ({ cause, count }, blip) =>
    count > 1
      ? `${count} replies to ${blip} need your release, the latest from ${cause}.`
      : `${cause} wrote a reply to ${blip} that needs your release.`,
  blip: ({ cause, radarName }, blip) => `${cause} added ${blip} to ${radarName}.`,
  email_received: ({ radarName }, blip) => `An email arrived on ${radarName}: ${blip}.`,
  due: (_line, blip) => `Reminder: ${blip} is coming due.`,
  share: ({ cause, radarName }) => `${cause} shared the radar ${radarName} with you.`,
  topic_share: ({ cause, topicName }) => `${cause} added you to the topic ${topicName}.`,
  topic_cascade: ({ cause, topicName }) =>
    `${cause} gave the members of ${topicName} access to all its radars.`,
  subscription_failed: ({ cause, radarName }) =>
    radarName === null
      ? `Delivery to the portal ${cause} kept failing and is paused.`
      : `The subscription ${cause} on ${radarName} kept failing and is disabled.`,
};

export function summaryOf(line: Line): string {
  const name = shorten(squeezed(line.title ?? line.blipText ?? ""), NAME_LENGTH);
  return squeezed(SENTENCES[line.kind](line, name ? `“${name}”` : "an untitled blip"));
}

const QUOTES_THE_BLIP: NotificationKind[] = ["mention", "blip", "email_received"];

export function excerptOf({ kind, blipText, commentText }: Line): string | undefined {
  const text = commentText ?? (QUOTES_THE_BLIP.includes(kind) ? blipText : null);
  return shorten(squeezed(text ?? ""), EXCERPT_LENGTH) || undefined;
}

/** The console's page for what it refers to. A failing portal belongs to no radar. */
export function pathOf({ blipId, radarId, topicId }: Line | PresentedLine): string {
  if (blipId) return `/blips/${blipId}`;
  if (radarId) return `/radars/${radarId}`;
  return topicId ? `/topics/${topicId}` : "/settings/portals";
}
