const SCORE_AT_HALF = 0.45;
const STEEPNESS = 6;

/** A score as an estimate, from 0 to 1, that the tool serves the request. */
export function relevanceOf(score: number): number {
  return Math.floor(100 / (1 + Math.exp(STEEPNESS * (SCORE_AT_HALF - score)))) / 100;
}
