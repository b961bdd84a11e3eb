import { type Expression, sql } from "kysely";
import type { Db } from "../../storage/database.ts";
import { joinEach } from "../../storage/join-each.ts";
import { type Condition, where } from "../blips/conditions.ts";
import type { Ranking } from "./ranking.ts";
import { groupsOf, type Selection, scan, shortcut } from "./selection.ts";

/** A matching blip, and its place in the order. */
export interface Hit {
  rank: number;
  time: number;
  id: string;
}

export interface Window {
  ranking: Ranking;
  /** The hits begin after this one. */
  start: Hit | undefined;
  size: number;
}

export async function findHits(db: Db, selection: Selection, window: Window): Promise<Hit[]> {
  const { ranking, start, size } = window;
  const matches = await shortcut(selection);
  const candidates =
    !matches && ranking.counted
      ? headsOfGroups(db, selection, window)
      : everyMatch(db, matches ?? scan(selection), ranking);
  return db
    .selectFrom(sql<Hit>`${candidates}`.as("hits"))
    .selectAll()
    .where(start ? after(start) : where.lit(true))
    .orderBy("rank")
    .orderBy("time", "desc")
    .orderBy("id", "desc")
    .limit(size)
    .execute();
}

function after({ rank, time, id }: Hit): Condition {
  return sql`(-rank, time, id) < (${-rank}, ${time}, ${id})`;
}

function everyMatch(db: Db, matches: Condition, { rank }: Ranking): Expression<Hit> {
  return db
    .selectFrom("blips")
    .select([rank.as("rank"), "createdAt as time", "id"])
    .where(matches);
}

/**
 * With no word or tag to start from, every blip may match. But those that are counted together
 * share a rank and stand in time order in an index, so only the first few of each group are read.
 */
function headsOfGroups(db: Db, selection: Selection, window: Window): Expression<Hit> {
  const { ranking, start } = window;
  const groups = groupsOf(db, selection)
    .selectAll()
    .select(ranking.rank.as("rank"))
    .where(ranking.rank, ">=", start?.rank ?? 0);
  // Blips without a lane need a query of their own: PostgreSQL cannot index "equal or both null".
  const heads = [true, false].map((inLane) => {
    const some = groups.where(sql.ref("status"), inLane ? "!=" : "=", "").as("bucket");
    const joined = joinEach(db, some, "blips", headOf(selection, window, inLane));
    return sql`select bucket.rank, blips."createdAt" as time, blips.id from ${joined}`;
  });
  return sql`(${sql.join(heads, sql` union all `)})`;
}

/** What follows FROM in a query for the first selected blips of the group called `bucket`. */
function headOf(
  { criteria }: Selection,
  { start, size }: Window,
  inLane: boolean,
): Expression<unknown> {
  const conditions = [
    sql<boolean>`blips."radarId" = bucket."radarId" and blips.state = bucket.state`,
    sql<boolean>`blips.aged = bucket.aged and blips.pinned = bucket.pinned`,
    inLane ? sql<boolean>`blips.status = bucket.status` : sql<boolean>`blips.status is null`,
    ...criteria.filter(({ counted }) => !counted).map(({ holds }) => holds),
    ...(start ? [resumesAfter(start)] : []),
  ];
  // Ordered by status because PostgreSQL does not see that a null one is the same throughout.
  return sql`where ${where.and(conditions)}
    order by blips.status desc, blips."createdAt" desc, blips.id desc limit ${size}`;
}

/** Groups of a later rank start from their newest blip. */
function resumesAfter({ rank, time, id }: Hit): Condition {
  const never = sql.lit(Number.MAX_SAFE_INTEGER);
  const latest = sql`case when bucket.rank = ${rank} then ${time} else ${never} end`;
  return sql`(blips."createdAt", blips.id) < (${latest}, ${id})`;
}
