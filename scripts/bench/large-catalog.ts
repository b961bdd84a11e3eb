import fc from "fast-check";
import type { BenchSet, BenchTool } from "./sets.ts";

const TOOLS_PER_SERVER = 500;

/**
 * A catalog of any size: the sets' tools in a seeded order, dealt again and again to servers of 500.
 * A server's name is part of a tool's text, so each copy has a vector of its own. A smaller catalog
 * is the start of a larger one.
 */
export function largeCatalog(sets: readonly BenchSet[], size: number): BenchSet {
  const deck = shuffled(
    sets.flatMap(({ tools = [] }) => tools),
    1,
  );
  const tools = Array.from({ length: size }, (_, i): BenchTool => {
    const tool = deck[i % deck.length] as BenchTool;
    return { ...tool, server: `team${Math.floor(i / TOOLS_PER_SERVER)}` };
  });
  // Two sets may use one name, which one server cannot.
  const taken = new Set<string>();
  for (const tool of tools) {
    while (taken.has(`${tool.server}/${tool.name}`)) tool.name += "_2";
    taken.add(`${tool.server}/${tool.name}`);
  }
  return { name: `${size} tools`, tools, queries: sets.flatMap(({ queries }) => queries) };
}

export function shuffled<Item>(items: Item[], seed: number): Item[] {
  const orders = fc.shuffledSubarray(items, { minLength: items.length });
  return fc.sample(orders, { seed, numRuns: 1 }).flat(1) as Item[];
}
