import { type RawBuilder, sql } from "kysely";
import type { Db } from "../../storage/database.ts";
import type { Condition } from "../blips/conditions.ts";
import { matchesOf } from "./matches.ts";
import type { Ranking } from "./ranking.ts";
import type { Selection } from "./selection.ts";

/** A matching blip, and its place in the order. */
export interface Hit {
  rank: number;
  time: number;
  id: string;
}

interface Window {
  ranking: Ranking;
  /** The hits begin after this one. */
  start: Hit | undefined;
  size: number;
}

export async function findHits(db: Db, selection: Selection, window: Window): Promise<Hit[]> {
  const { ranking, start, size } = window;
  const { rank, rankOfGroup } = ranking;
  const heads = rankOfGroup && {
    size,
    from: start ? resumes(rankOfGroup, start) : sql<boolean>`true`,
  };
  const matches = await matchesOf(db, selection, heads);
  return matches
    .select([rank.as("rank"), "createdAt as time", "id"])
    .where(start ? after(rank, start) : sql<boolean>`true`)
    .orderBy("rank")
    .orderBy("time", "desc")
    .orderBy("id", "desc")
    .limit(size)
    .execute();
}

function after(rank: RawBuilder<number>, start: Hit): Condition {
  return sql`(-${rank}, blips."createdAt", blips.id) < (${-start.rank}, ${start.time}, ${start.id})`;
}

/** Where the index is entered. Groups of any other rank start from their newest blip. */
function resumes(rankOfGroup: RawBuilder<number>, { rank, time, id }: Hit): Condition {
  const never = sql.lit(Number.MAX_SAFE_INTEGER);
  const latest = sql`case when ${rankOfGroup} = ${rank} then ${time} else ${never} end`;
  return sql`(blips."createdAt", blips.id) < (${latest}, ${id})`;
}
