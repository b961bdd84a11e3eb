import { createHash } from "node:crypto";
import type { Db } from "../../storage/database.ts";
import { openDestination } from "../blips/open.ts";
import { type Context, transact } from "../context.ts";
import type { Radar } from "../model.ts";
import { ensureDropBox } from "../radars/service.ts";
import { captureMessage, storeMessage } from "./capture.ts";
import { type Message, readMessage } from "./message.ts";

interface Imported {
  blipId: string;
  /** Whether that blip was there before. */
  repeat: boolean;
}

/** The radar with this id, or else the actor's drop box. */
export function importTarget(context: Context, radarId: string | undefined): Promise<Radar> {
  return radarId === undefined
    ? transact(context, ensureDropBox)
    : openDestination(context, radarId);
}

/** Captures a saved message on the actor's word, with no proof of its sender. */
export async function importEmail(
  context: Context,
  radarId: string,
  bytes: Buffer,
): Promise<Imported> {
  const message = await readMessage(bytes);
  const importKey = importKeyOf(radarId, message);
  const earlier = await findImported(context.db, importKey);
  if (earlier) return earlier;

  const stored = await storeMessage(context, message);
  return transact(context, async (change) => {
    const radar = await openDestination(change, radarId);
    const meanwhile = await findImported(change.db, importKey);
    if (meanwhile) return meanwhile;
    return { blipId: (await captureMessage(change, radar, stored, importKey)).id, repeat: false };
  });
}

/** The same whichever line ends the message was saved with. */
function importKeyOf(radarId: string, { source }: Message): string {
  const lines = source.toString("latin1").replaceAll("\r", "").trimEnd();
  return createHash("sha256").update(radarId).update(lines, "latin1").digest("hex");
}

async function findImported(db: Db, importKey: string): Promise<Imported | undefined> {
  const email = await db
    .selectFrom("emails")
    .select("blipId")
    .where("importKey", "=", importKey)
    .executeTakeFirst();
  return email && { ...email, repeat: true };
}
