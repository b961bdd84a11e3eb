import { randomUUID } from "node:crypto";
import { bylineOf } from "../bylines.ts";
import { type Change, type Context, transact } from "../context.ts";
import type { Blip, Radar } from "../model.ts";
import { ensureDropBox } from "../radars/service.ts";
import { attach } from "./attachments.ts";
import { newContent } from "./content.ts";
import type { NewBlipFields } from "./fields.ts";
import { resolveMentions } from "./mentions.ts";
import { openDestination } from "./open.ts";
import { placeNew } from "./placement.ts";
import { insertBlip } from "./store.ts";
import { openReplaced, retireReplaced } from "./supersedes.ts";

interface Origin {
  fromOutside?: boolean;
  isEmail?: boolean;
  /** Of the Helpdesk client who wrote the text. */
  clientName?: string;
}

export function createBlip(
  context: Context,
  radarId: string,
  fields: NewBlipFields,
): Promise<Blip> {
  return transact(context, async (change) =>
    capture(change, await openDestination(change, radarId), fields),
  );
}

export function drop(
  context: Context,
  fields: NewBlipFields,
): Promise<{ blip: Blip; radar: Radar }> {
  return transact(context, async (change) => {
    const radar = await ensureDropBox(change);
    return { radar, blip: await capture(change, radar, fields) };
  });
}

/**
 * Adds a blip to a radar that the caller has checked the actor may write to. Text `fromOutside`
 * was not written by the actor: it mentions nobody, and keeps its first tags if it has too many.
 */
export async function capture(
  change: Change,
  radar: Radar,
  fields: NewBlipFields,
  { fromOutside = false, isEmail = false, clientName }: Origin = {},
): Promise<Blip> {
  const { db, actor, now } = change;
  const id = randomUUID();
  const content = newContent(radar, fields, fromOutside);
  const placement = placeNew(radar, fields);
  const replaced = fields.supersedes ? await openReplaced(db, radar, id, fields.supersedes) : null;

  const blip = await insertBlip(change, {
    id,
    radarId: radar.id,
    authorId: actor.user.id,
    ...bylineOf(actor),
    ...content,
    // A tag or a URL would carry a client's words outside their fence.
    ...(clientName !== undefined && { kind: "note", url: null, tags: [] }),
    clientName: clientName ?? null,
    ...placement,
    mentions: fromOutside ? [] : await resolveMentions(db, radar.id, content.body),
    supersedesId: replaced?.id ?? null,
    pinned: fields.pinned ?? false,
    dueAt: fields.dueAt ?? null,
    emailNotes: isEmail ? "" : null,
    aged: false,
    commentCount: 0,
    lastCommentAt: null,
    createdAt: now(),
    updatedAt: now(),
    activeAt: now(),
  });
  await attach(change, id, fields.attachments ?? []);
  if (replaced) await retireReplaced(change, radar, replaced);
  await change.templateRules[radar.template]?.blipSaved(change, radar, blip);
  return blip;
}
