import { sql } from "kysely";
import { DAY } from "../../platform/clock.ts";
import type { Db } from "../../storage/database.ts";
import { where } from "../blips/conditions.ts";
import type { Blip } from "../model.ts";
import { groupsOf, matchesOf } from "./matches.ts";
import { narrowed, type Selection } from "./selection.ts";

export type LaneCount = Pick<Blip, "radarId" | "status"> & { count: number };

/** For each radar and status that has matches. Stored counts answer, if they can tell. */
export async function countByLane(db: Db, selection: Selection): Promise<LaneCount[]> {
  if (selection.criteria.every(({ counted }) => counted)) {
    return groupsOf(db, selection)
      .select(["radarId", sql<string | null>`nullif(status, '')`.as("status")])
      .select(({ fn }) => fn.sum<number>("count").as("count"))
      .groupBy(["radarId", "status"])
      .execute();
  }
  const matches = await matchesOf(db, selection);
  return matches
    .select(({ fn }) => ["radarId", "status", fn.countAll<number>().as("count")])
    .groupBy(["radarId", "status"])
    .execute();
}

export function totalOf(counts: LaneCount[]): number {
  return counts.reduce((total, { count }) => total + count, 0);
}

/** How many matches were created on each of the days that begin at `from`. */
export async function countByDay(
  db: Db,
  selection: Selection,
  from: number,
  days: number,
): Promise<number[]> {
  const holds = where.between("blips.createdAt", from, from + days * DAY - 1);
  const matches = await matchesOf(db, narrowed(selection, [{ holds }]));
  // Literals, because SQLite would take bound numbers for reals and keep the fraction.
  const day = sql<number>`("createdAt" - ${sql.lit(from)}) / ${sql.lit(DAY)}`;
  const rows = await matches
    .select(({ fn }) => [day.as("day"), fn.countAll<number>().as("count")])
    .groupBy("day")
    .execute();
  const counts = new Map(rows.map((row) => [row.day, row.count]));
  return Array.from({ length: days }, (_, index) => counts.get(index) ?? 0);
}
