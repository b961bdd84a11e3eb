import type { Log } from "./log.ts";

/** Reports how far a long task has come. It may be called as often as the task likes. */
export type ShowProgress = (task: string, done: number, total: number) => void;

/** One line that counts up on a terminal. Elsewhere, a log line for every tenth. */
export function createProgress(log: Log): ShowProgress {
  const step = process.stderr.isTTY ? 1 : 10;
  const shown = new Map<string, number>();

  return (task, done, total) => {
    const percent = Math.floor(Math.min(1, done / total) * (100 / step)) * step;
    if (shown.get(task) === percent || !log.isLevelEnabled("info")) return;
    shown.set(task, percent);
    if (process.stderr.isTTY)
      process.stderr.write(`\r${task}: ${percent}%${percent < 100 ? "" : "\n"}`);
    else log.info(`${task}: ${percent}%`);
  };
}
