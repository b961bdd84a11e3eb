import { createHmac } from "node:crypto";
import { MINUTE } from "../../platform/clock.ts";
import { sameSecret } from "../../platform/secrets.ts";
import { write } from "../../storage/database.ts";
import type { InboundEmail, Workspace } from "../context.ts";
import { uuid } from "../fields.ts";
import { MailRefusal } from "./refusal.ts";

const SKEW = 5 * MINUTE;

/** What a relay says of a message, as it spelt it. */
export interface Envelope {
  timestamp: string;
  nonce: string;
  recipient: string;
  size: string;
  signature: string;
}

export function requireInbound({ inboundEmail }: Workspace): InboundEmail {
  if (inboundEmail) return inboundEmail;
  throw new MailRefusal(
    "later",
    "Email capture is off: the operator can set RADAR_EMAIL_DOMAIN and RADAR_EMAIL_SECRET.",
  );
}

/** Refuses an envelope that our relay did not make just now, and uses up one that it did. */
export async function admitEnvelope(workspace: Workspace, envelope: Envelope): Promise<void> {
  const { timestamp, nonce, recipient, size, signature } = envelope;
  const expected = createHmac("sha256", requireInbound(workspace).secret)
    .update([timestamp, nonce, recipient, size].join("\n"))
    .digest("hex");
  if (!sameSecret(signature.toLowerCase(), expected)) {
    throw new MailRefusal("relay", "x-omr-signature is missing or wrong.");
  }
  if (!/^\d+$/.test(timestamp) || Math.abs(workspace.now() - Number(timestamp)) > SKEW) {
    throw new MailRefusal("relay", "x-omr-timestamp must be within 300 seconds of now, in ms.");
  }
  if (!(await useNonce(workspace, nonce))) {
    throw new MailRefusal("relay", "x-omr-nonce must be a new UUID for each request.");
  }
}

async function useNonce({ db, now }: Workspace, text: string): Promise<boolean> {
  const { data: nonce } = uuid.safeParse(text);
  if (!nonce) return false;
  const inserted = await write(db, (tx) =>
    tx
      .insertInto("relayNonces")
      .values({ nonce, usedAt: now() })
      .onConflict((conflict) => conflict.doNothing())
      .returning("nonce")
      .executeTakeFirst(),
  );
  return inserted !== undefined;
}
