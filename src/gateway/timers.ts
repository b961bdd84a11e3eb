import { setTimeout as sleep } from "node:timers/promises";

/** Waits this long, or until the signal cuts it short. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => {});
}

/**
 * A signal that aborts with `parent`, or after this long. `AbortSignal.any` would do, but on
 * Node 20 a long-lived parent keeps every signal derived from it.
 */
export function deadline(
  milliseconds: number,
  parent: AbortSignal,
): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, milliseconds);
  parent.addEventListener("abort", abort);
  if (parent.aborted) abort();
  return {
    signal: controller.signal,
    clear() {
      clearTimeout(timer);
      parent.removeEventListener("abort", abort);
    },
  };
}
