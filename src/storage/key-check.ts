import { Refusal } from "../platform/errors.ts";
import { type Keyring, openKeyring } from "../platform/keyring.ts";
import type { Settings } from "../platform/settings.ts";
import type { Db } from "./database.ts";

const fingerprintOf = (keyring: Keyring): string => keyring.sign("key check", "");

/**
 * The first process to come here decides which key the database has. One with another key is
 * stopped, or it would store secrets and sign links that no other replica can read.
 */
export async function openSharedKeyring(db: Db, settings: Settings): Promise<Keyring> {
  const keyring = await openKeyring(settings);
  if (!(await recordedFingerprint(db))) {
    await db
      .insertInto("keyCheck")
      .values({ id: 1, fingerprint: fingerprintOf(keyring) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  await requireSharedKey(db, keyring);
  return keyring;
}

/** Any key will do for a database that has none yet, and so will no key. */
export async function requireSharedKey(db: Db, keyring: Keyring | undefined): Promise<void> {
  const recorded = await recordedFingerprint(db);
  if (!recorded || (keyring && recorded === fingerprintOf(keyring))) return;
  throw new Refusal(
    'This database belongs to another encryption key. Set RADAR_SECRET_KEY to that key, which is in secret.key in the data folder of its first start. If it is lost, see "radar-mcp reset-key --help".',
  );
}

/** Lets the next process decide afresh. What the old key encrypted stays as it is. */
export async function forgetSharedKey(db: Db): Promise<void> {
  await db.deleteFrom("keyCheck").execute();
}

async function recordedFingerprint(db: Db): Promise<string | undefined> {
  return (await db.selectFrom("keyCheck").select("fingerprint").executeTakeFirst())?.fingerprint;
}
