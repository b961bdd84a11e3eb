import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 4;

/** Like `map`, but pauses every few milliseconds, so that a long job never holds up requests. */
export async function mapInSlices<Item, Result>(
  items: readonly Item[],
  each: (item: Item, position: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let pauseAt = performance.now() + SLICE_MS;
  for (const item of items) {
    results.push(each(item, results.length));
    if (performance.now() < pauseAt) continue;
    await nextTurn();
    pauseAt = performance.now() + SLICE_MS;
  }
  return results;
}
