import { pino } from "pino";
import type { Scene } from "../scene.ts";
import type { Served } from "../served.ts";

export interface Options {
  postgres?: boolean;
  kills: number;
  losses: number;
  seconds: number;
  clients: number;
  runs: number;
  seed: number;
}

export interface Outcome {
  figures: [what: string, measured: string][];
  /** Any of these fails the trial. */
  faults: string[];
}

export type Trial = (scene: Scene, options: Options) => Promise<Outcome>;

/** The lines that are worse than a warning, or are not the log's at all, as Node's own are. */
export function loggedErrors(served: Served): string[] {
  const isCalm = (line: string): boolean =>
    Number(/^\{"level":(\d+)/.exec(line)?.[1]) <= (pino.levels.values.warn as number);
  return served
    .log()
    .split("\n")
    .filter((line) => line && !isCalm(line));
}

export function missingFrom(found: ReadonlySet<string>, wanted: Iterable<string>): string[] {
  return [...wanted].filter((item) => !found.has(item));
}

/** Runs `work` that many times at once. */
export async function together(
  count: number,
  work: (index: number) => Promise<void>,
): Promise<void> {
  await Promise.all(Array.from({ length: count }, (_, index) => work(index)));
}
