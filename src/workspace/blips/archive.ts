import { setImmediate as otherWork } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import { type Tx, write } from "../../storage/database.ts";
import type { Workspace } from "../context.ts";
import { type Blip, CLOSED_STATES, type Radar } from "../model.ts";
import { COUNTED, recount } from "./counts.ts";

/** Few enough that other writers never wait long, and that their tags fit in one statement. */
const BATCH = 400;

/** Spelt as in the index `closedBlipsByActivity`, which a bound parameter would not match. */
const isClosed = sql<boolean>`blips.state in ('done', 'dropped')`;

/** When a blip aged out, or null if it is live. */
export function archivedAt(
  { state, activeAt }: Pick<Blip, "state" | "activeAt">,
  { archiveWindow }: Pick<Radar, "archiveWindow">,
  now: number,
): number | null {
  if (archiveWindow === null || !CLOSED_STATES.includes(state)) return null;
  return activeAt + archiveWindow <= now ? activeAt + archiveWindow : null;
}

/**
 * Brings `blips.aged` and the counts up to the present time and each radar's present window.
 * Call it, outside any transaction, before reading either. It costs two index probes a radar, and
 * writes only when a blip has crossed the line since the last call.
 */
export async function settleArchive({ db, now }: Workspace, radarIds: string[]): Promise<void> {
  if (radarIds.length === 0) return;
  const time = now();
  const edge = (end: "min" | "max", aged: boolean): RawBuilder<number | null> => sql`(
    select ${sql.raw(end)}("activeAt") from blips
    where "radarId" = radars.id and aged = ${aged} and ${isClosed}
  )`;
  const unsettled = await db
    .selectFrom("radars")
    .select("id")
    .where("id", "in", radarIds)
    .where((eb) =>
      eb.or([eb(edge("min", false), "<=", cutoff(time)), eb(edge("max", true), ">", cutoff(time))]),
    )
    .execute();

  for (const { id } of unsettled) {
    for (const aged of [true, false]) {
      while ((await write(db, (tx) => markBatch(tx, id, aged, time))) === BATCH) await otherWork();
    }
  }
}

/** Over `radars`: the latest activity that a blip can have and be aged out. */
function cutoff(time: number): RawBuilder<number> {
  return sql`coalesce(${time} - radars."archiveWindow", -1)`;
}

/** Reads the window afresh, so that two calls on either side of a change do not undo each other. */
async function markBatch(tx: Tx, radarId: string, aged: boolean, time: number): Promise<number> {
  const line = tx.selectFrom("radars").select(cutoff(time).as("line")).where("id", "=", radarId);
  const crossed = await tx
    .selectFrom("blips")
    .select(["id", ...COUNTED])
    .where("radarId", "=", radarId)
    .where("aged", "=", !aged)
    .where(isClosed)
    .where("activeAt", aged ? "<=" : ">", line)
    .orderBy("activeAt")
    .limit(BATCH)
    .execute();
  if (crossed.length === 0) return 0;

  const ids = crossed.map(({ id }) => id);
  await tx.updateTable("blips").set({ aged }).where("id", "in", ids).execute();
  await recount(
    tx,
    crossed,
    crossed.map((blip) => ({ ...blip, aged })),
  );
  return crossed.length;
}
