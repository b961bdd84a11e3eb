import type { CatalogIndex, Entry } from "./catalog-index.ts";

const COVERAGE_WEIGHT = 1.5;
/** More than meaning and keywords can score together, so a tool that is named leads. */
const NAMED_BONUS = 3;
/** Stands in for the cosine of a tool that shares words with the query but has no vector yet. */
const ASSUMED_COSINE = 0.25;

export interface Scored {
  entry: Entry;
  score: number;
}

/** How close a tool's meaning is to the query's, where both have a vector. */
export type CosineOf = (entry: Entry) => number | undefined;

/** Every tool that has anything to do with the query, in no order. */
export function scoreTools(index: CatalogIndex, query: string, cosineOf: CosineOf): Scored[] {
  const coverages = index.keywords.coverage(query);
  const named = index.names.namedIn(query);

  const scored: Scored[] = [];
  index.entries.forEach((entry, position) => {
    const coverage = coverages[position] ?? 0;
    const words = COVERAGE_WEIGHT * coverage + NAMED_BONUS * (named.get(position) ?? 0);
    const cosine = cosineOf(entry) ?? (words > 0 ? ASSUMED_COSINE : undefined);
    if (cosine !== undefined) scored.push({ entry, score: cosine + words });
  });
  return scored;
}

/** The `count` highest, best first. Equal scores keep their order. */
export function best(scored: readonly Scored[], count: number): Scored[] {
  const leaders: Scored[] = [];
  for (const candidate of scored) {
    if (candidate.score <= (leaders[count - 1]?.score ?? Number.NEGATIVE_INFINITY)) continue;
    leaders.splice(
      leaders.findLastIndex(({ score }) => score >= candidate.score) + 1,
      0,
      candidate,
    );
    if (leaders.length > count) leaders.pop();
  }
  return leaders;
}
