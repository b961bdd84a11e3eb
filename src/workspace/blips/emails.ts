import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Db } from "../../storage/database.ts";
import type { Blip } from "../model.ts";
import type { BlipChanges } from "./fields.ts";

export interface EmailSummary {
  subject: string | null;
  senderName: string | null;
  senderAddress: string | null;
  sentAt: string | null;
  receivedAt: string;
  preview: string;
  hasHtml: boolean;
  /** Whether only the text was kept. The original always is. */
  legacy: false;
  notes: string;
  attachmentCount: number;
}

export function isEmail({ emailNotes }: Pick<Blip, "emailNotes">): boolean {
  return emailNotes !== null;
}

export function checkEmailEdit(blip: Blip, { body = blip.body, emailNotes }: BlipChanges): void {
  if (isEmail(blip) && body !== blip.body) {
    throw new Refusal("A captured email's body is read-only: use emailNotes, or change its title.");
  }
  if (!isEmail(blip) && emailNotes !== undefined) {
    throw new Refusal("Only a captured email has emailNotes: edit this blip's body instead.");
  }
}

/** By blip id, for those that are emails. */
export async function emailsOf(db: Db, blipIds: string[]): Promise<Map<string, EmailSummary>> {
  const rows = await db
    .selectFrom("emails")
    .innerJoin("blips", "blips.id", "blipId")
    .select(["blipId", "subject", "senderName", "senderAddress", "sentAt", "hasHtml", "preview"])
    .select(["createdAt", "emailNotes", "attachmentCount"])
    .where("blipId", "in", blipIds)
    .execute();
  return new Map(
    rows.map(({ blipId, sentAt, createdAt, emailNotes, ...shown }) => [
      blipId,
      {
        ...shown,
        sentAt: isoTime(sentAt),
        receivedAt: isoTime(createdAt),
        legacy: false,
        notes: emailNotes ?? "",
      },
    ]),
  );
}
