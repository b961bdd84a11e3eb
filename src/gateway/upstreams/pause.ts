import { setTimeout as sleep } from "node:timers/promises";

/** Waits this long, or until the signal cuts it short. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}
