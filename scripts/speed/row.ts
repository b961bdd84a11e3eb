import type { BenchSet } from "../bench/sets.ts";
import type { Scene } from "../scene.ts";

/** One line of the report. */
export type Row = [what: string, measured: string, comparedWith: string, ratio: string];

export interface Rig extends Scene {
  sets: BenchSet[];
}

export const ms = (time: number): string => `${time.toFixed(time < 10 ? 2 : 1)} ms`;
export const count = (amount: number): string => Math.round(amount).toLocaleString("en");
export const ratio = (ours: number, theirs: number): string => `${(ours / theirs).toFixed(2)}×`;
