import { setImmediate as otherWork } from "node:timers/promises";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { reportFailure } from "../../platform/log.ts";
import { outageNotice } from "../../platform/outage.ts";
import { head } from "../../platform/text.ts";
import type { Db } from "../../storage/database.ts";
import { capture } from "../blips/capture.ts";
import type { BlipFields } from "../blips/fields.ts";
import { openDestination } from "../blips/open.ts";
import { type Context, transact } from "../context.ts";
import { type Entry, sourceOf } from "./document.ts";
import { type Feed, isCurrent } from "./model.ts";

const POLL_LIMIT = 500;
const TEXT_LENGTH = 90_000;
const KEYS_PER_QUERY = 500;

interface Progress {
  /** Whether new entries are left for another poll. */
  more: boolean;
  /** Why an entry could not be imported, if one could not. The next poll tries it again. */
  fault?: string;
}

export async function importEntries(
  context: Context,
  feed: Feed,
  entries: Entry[],
  signal: AbortSignal,
): Promise<Progress> {
  const fresh = await unseen(context.db, feed, oldestFirst(withinLookback(feed, entries)));
  let [imported, fault]: [number, string?] = [0];
  for (const entry of fresh) {
    if (imported === POLL_LIMIT) return { more: true, fault };
    // SQLite answers without ever yielding, so requests would wait for the whole poll.
    await otherWork(undefined, { signal });
    try {
      if (!(await importEntry(context, feed, entry))) break;
      imported += 1;
    } catch (error) {
      // It would fail every other entry too, and each would wait for its own timeout.
      if (outageNotice(error)) throw error;
      fault ??= error instanceof Refusal ? error.message : reportFailure(context.log, error);
    }
  }
  return { more: false, fault };
}

function withinLookback({ cutoff }: Feed, entries: Entry[]): Entry[] {
  if (cutoff === null) return entries;
  return entries.filter(({ publishedAt }) => publishedAt !== null && publishedAt >= cutoff);
}

/** So that the newest ends on top of the radar. Feeds list their newest first. */
function oldestFirst(entries: Entry[]): Entry[] {
  return entries.toReversed().sort((a, b) => (a.publishedAt ?? 0) - (b.publishedAt ?? 0));
}

async function unseen(db: Db, feed: Feed, entries: Entry[]): Promise<Entry[]> {
  const byKey = new Map(entries.map((entry) => [entry.key, entry]));
  const keys = [...byKey.keys()];
  for (let start = 0; start < keys.length; start += KEYS_PER_QUERY) {
    const seen = await db
      .selectFrom("feedEntries")
      .select("key")
      .where("feedId", "=", feed.id)
      .where("key", "in", keys.slice(start, start + KEYS_PER_QUERY))
      .execute();
    for (const { key } of seen) byKey.delete(key);
  }
  return [...byKey.values()];
}

/** False if the feed has changed, which ends the poll. */
function importEntry(context: Context, feed: Feed, entry: Entry): Promise<boolean> {
  const fields = fieldsOf(feed, entry);
  // Subscribing would otherwise send a letter for each of up to thousands of old entries.
  const sendMail = predates(entry, feed) ? undefined : context.sendMail;
  return transact({ ...context, sendMail }, async (change) => {
    const { db } = change;
    if (!(await isCurrent(db, feed))) return false;
    await db.insertInto("feedEntries").values({ feedId: feed.id, key: entry.key }).execute();
    await capture(change, await openDestination(change, feed.radarId), fields, {
      fromOutside: true,
    });
    await db
      .updateTable("feeds")
      .set((eb) => ({ itemCount: eb("itemCount", "+", 1) }))
      .where("id", "=", feed.id)
      .execute();
    return true;
  });
}

function predates({ publishedAt }: Entry, { createdAt, lastSuccessAt }: Feed): boolean {
  return publishedAt === null ? lastSuccessAt === null : publishedAt < createdAt;
}

function fieldsOf(feed: Feed, { read, publishedAt }: Entry): BlipFields {
  const { title, url, text } = read();
  const published = publishedAt === null ? "" : `\nPublished: ${isoTime(publishedAt)}`;
  const body = `${head(text, TEXT_LENGTH)}\n\nSource: ${sourceOf(feed.url)}${published}`;
  return { title: title ?? undefined, url, body: body.trimStart() };
}
