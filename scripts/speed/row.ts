import type { BenchSet } from "../bench/sets.ts";

/** One line of the report. */
export type Row = [what: string, measured: string, comparedWith: string, ratio: string];

export interface Rig {
  sets: BenchSet[];
  /** An empty folder. */
  scratch: string;
  /** Ends what a measurement started, once it is over. */
  later(stop: () => unknown): void;
}

export const ms = (time: number): string => `${time.toFixed(time < 10 ? 2 : 1)} ms`;
export const count = (amount: number): string => Math.round(amount).toLocaleString("en");
export const ratio = (ours: number, theirs: number): string => `${(ours / theirs).toFixed(2)}×`;
