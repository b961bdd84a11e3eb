import { sql } from "kysely";
import type { Tx } from "../../storage/database.ts";
import type { Blip } from "../model.ts";

/** All that a blip's place in the counts depends on. */
export const COUNTED = ["radarId", "status", "state", "aged", "pinned", "tags"] as const;
type Counted = Pick<Blip, (typeof COUNTED)[number]>;

/**
 * Keeps `blipCounts` and `tagCounts` true when the blips `removed` become those `added`, so that
 * no read has to count blips. A count that reaches zero is deleted.
 */
export async function recount(tx: Tx, removed: Counted[], added: Counted[]): Promise<void> {
  await recountGroups(tx, removed, added);
  await recountTags(tx, removed, added);
}

async function recountGroups(tx: Tx, removed: Counted[], added: Counted[]): Promise<void> {
  const changes = differences(removed, added, ({ radarId, status, state, aged, pinned }) => [
    { radarId, status: status ?? "", state, aged, pinned },
  ]);
  if (changes.length === 0) return;
  const totals = await tx
    .insertInto("blipCounts")
    .values(changes)
    .onConflict((conflict) =>
      conflict
        .columns(["radarId", "status", "state", "aged", "pinned"])
        .doUpdateSet({ count: sql`"blipCounts".count + excluded.count` }),
    )
    .returningAll()
    .execute();
  for (const emptied of totals.filter(({ count }) => count === 0)) {
    await tx
      .deleteFrom("blipCounts")
      .where((eb) => eb.and(emptied))
      .execute();
  }
}

async function recountTags(tx: Tx, removed: Counted[], added: Counted[]): Promise<void> {
  const changes = differences(removed, added, ({ radarId, aged, tags }) =>
    aged ? [] : tags.map((tag) => ({ radarId, tag })),
  );
  if (changes.length === 0) return;
  const totals = await tx
    .insertInto("tagCounts")
    .values(changes)
    .onConflict((conflict) =>
      conflict
        .columns(["radarId", "tag"])
        .doUpdateSet({ count: sql`"tagCounts".count + excluded.count` }),
    )
    .returningAll()
    .execute();
  for (const emptied of totals.filter(({ count }) => count === 0)) {
    await tx
      .deleteFrom("tagCounts")
      .where((eb) => eb.and(emptied))
      .execute();
  }
}

/** By how much the count of each key changes, where it does. */
function differences<Key extends object>(
  removed: Counted[],
  added: Counted[],
  keysOf: (blip: Counted) => Key[],
): (Key & { count: number })[] {
  const totals = new Map<string, Key & { count: number }>();
  const add = (key: Key, amount: number): void => {
    const name = JSON.stringify(key);
    totals.set(name, { ...key, count: amount + (totals.get(name)?.count ?? 0) });
  };
  for (const key of removed.flatMap(keysOf)) add(key, -1);
  for (const key of added.flatMap(keysOf)) add(key, 1);
  return [...totals.values()].filter(({ count }) => count !== 0);
}
