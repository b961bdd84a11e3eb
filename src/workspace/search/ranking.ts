import { type RawBuilder, sql } from "kysely";
import { matchesInField } from "../../storage/full-text/index.ts";
import type { TextQuery } from "../../storage/full-text/query.ts";
import { where } from "../blips/conditions.ts";

/**
 * Blips sort by rank, lowest first, and then newest first. A rank depends on the blip alone, and
 * never on how common a word is, so no other blip's arrival can move it between pages.
 */
export interface Ranking {
  name: "recent" | "relevance";
  rank: RawBuilder<number>;
  /** Whether the rank reads only columns that `blipCounts` has too. */
  counted: boolean;
}

export const RECENT: Ranking = {
  name: "recent",
  rank: sql`(case when blips.pinned then 0 else 1 end)`,
  counted: true,
};

export function relevanceTo(text: TextQuery): Ranking {
  const wanted = text.filter((clause) => clause.some(({ negated }) => !negated));
  if (wanted.length === 0) return { name: "relevance", rank: sql`0`, counted: true };
  const allInTitle = where.and(wanted.map((clause) => matchesInField("title", [clause])));
  const rank = sql<number>`(case
    when ${matchesInField("title", text)} then case when ${allInTitle} then 0 else 1 end
    when ${matchesInField("tags", text)} then 2
    when ${matchesInField("url", text)} then 3
    else 4
  end)`;
  return { name: "relevance", rank, counted: false };
}
