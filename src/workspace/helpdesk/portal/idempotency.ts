import { createHash } from "node:crypto";
import { DAY } from "../../../platform/clock.ts";
import { Conflict, Refusal } from "../../../platform/errors.ts";
import { canonicalJson } from "../../../platform/json.ts";
import type { Tx } from "../../../storage/database.ts";
import type { Portal } from "./access.ts";

export const KEY_LIFE = DAY;
const KEY_LENGTH = 128;

/** A write's `Idempotency-Key`, with what the write asks for. */
interface KeyedWrite {
  key: string;
  inputHash: string;
}

export function keyedWrite(key: string, input: object): KeyedWrite {
  if (key.length === 0 || key.length > KEY_LENGTH) {
    throw new Refusal(`An Idempotency-Key has 1 to ${KEY_LENGTH} characters.`);
  }
  return { key, inputHash: createHash("sha256").update(canonicalJson(input)).digest("hex") };
}

/** The id of what an earlier write with this key made. */
export async function madeBefore(
  { db, now, integration }: Portal,
  { key, inputHash }: KeyedWrite,
): Promise<string | undefined> {
  const earlier = await db
    .selectFrom("idempotencyKeys")
    .select(["inputHash", "resourceId"])
    .where((eb) => eb.and({ integrationId: integration.id, key }))
    .where("createdAt", ">", now() - KEY_LIFE)
    .executeTakeFirst();
  if (!earlier || earlier.inputHash === inputHash) return earlier?.resourceId;
  throw new Conflict("That Idempotency-Key was used with other input: send a new one.");
}

export async function noteMade(
  { db, now, integration }: Portal & { db: Tx },
  { key, inputHash }: KeyedWrite,
  resourceId: string,
): Promise<void> {
  const made = { inputHash, resourceId, createdAt: now() };
  await db
    .insertInto("idempotencyKeys")
    .values({ integrationId: integration.id, key, ...made })
    .onConflict((conflict) => conflict.columns(["integrationId", "key"]).doUpdateSet(made))
    .execute();
}
