import type { Scored } from "./ranking.ts";

/** The score at this rank shows what a tool gets by chance, for this query in this catalog. */
export const BACKGROUND_RANK = 25;

/** Fewer tools show too little of chance, and dozens that score higher are alike, not lucky. */
const BACKGROUND_RANGE = { least: 0.15, most: 0.5 };

/** A logistic model. `npm run calibrate` fits it. */
export const FITTED = { intercept: -3.26, score: 10, background: -6 };

export function backgroundOf(ranked: readonly Scored[]): number {
  const score = ranked[BACKGROUND_RANK - 1]?.score ?? 0;
  return Math.min(Math.max(score, BACKGROUND_RANGE.least), BACKGROUND_RANGE.most);
}

/** An estimate, from 0 to 1, that a tool with this score serves the request. */
export function relevanceOf(score: number, background: number, model = FITTED): number {
  const logOdds = model.intercept + model.score * score + model.background * background;
  return Math.floor(100 / (1 + Math.exp(-logOdds))) / 100;
}
