import { oncePer } from "../../platform/memo.ts";
import { mapInSlices } from "../../platform/slices.ts";
import type { CatalogIndex, Entry } from "./catalog-index.ts";
import { NeighbourGraph } from "./neighbour-graph.ts";
import type { Meaning } from "./ranking.ts";
import { dot, type Vector } from "./vectors.ts";

/** Below this many tools, the graph saves less than a millisecond: see docs/performance.md. */
export const GRAPH_FROM = 1000;

/** One model's vectors for every tool in the process. A catalog's search is a view of them. */
export class VectorIndex {
  readonly #vectors = new WeakMap<Entry, Vector>();
  readonly #graphFrom: number;
  #graph: NeighbourGraph | undefined;
  /** Catalogs that are known to be wholly embedded, and wholly in the graph. */
  readonly #embedded = new WeakSet<CatalogIndex>();
  #graphed = new WeakSet<CatalogIndex>();

  constructor(graphFrom: number) {
    this.#graphFrom = graphFrom;
  }

  get(entry: Entry): Vector | undefined {
    return this.#vectors.get(entry);
  }

  set(entry: Entry, vector: Vector): void {
    this.#vectors.set(entry, vector);
  }

  covers(catalog: CatalogIndex): boolean {
    return holds(this.#embedded, catalog, (entry) => this.#vectors.has(entry));
  }

  /** Adds what the graph lacks of all the tools that there are now, until `signal` aborts. */
  async updateGraph(entries: readonly Entry[], signal: AbortSignal): Promise<void> {
    // Points of tools that are gone do no harm, until they crowd out the living.
    if (this.#graph && this.#graph.size > 2 * entries.length) {
      this.#graph = undefined;
      this.#graphed = new WeakSet();
    }
    const sample = entries[0] && this.get(entries[0]);
    if (entries.length < this.#graphFrom || !sample) return;
    this.#graph ??= NeighbourGraph.create(sample.length);
    await mapInSlices(entries, (entry) => {
      const vector = this.get(entry);
      if (vector && !signal.aborted) this.#graph?.add(entry.textHash, vector);
    });
  }

  /**
   * The graph is never filtered. It gives likely tools and a ceiling on all the others, which holds
   * for any part of them, so that ranking stays exact under any policy or scope.
   */
  meaningOf(query: Vector, catalog: CatalogIndex): Meaning {
    const cosineAt = (position: number): number | undefined => {
      const vector = this.get(catalog.entries[position] as Entry);
      return vector && dot(query, vector);
    };
    const graph = catalog.entries.length >= this.#graphFrom ? this.#graph : undefined;
    if (!graph || !holds(this.#graphed, catalog, (entry) => graph.has(entry.textHash))) {
      return { cosineAt, likely: [], ceiling: 1 };
    }
    const { keys, ceiling } = graph.around(query);
    const positions = positionsByHash(catalog);
    return { cosineAt, likely: keys.flatMap((key) => positions.get(key) ?? []), ceiling };
  }
}

/** Whether every entry passes a test that, once passed, stays passed. */
function holds(
  proven: WeakSet<CatalogIndex>,
  catalog: CatalogIndex,
  test: (entry: Entry) => boolean,
): boolean {
  if (!proven.has(catalog) && catalog.entries.every(test)) proven.add(catalog);
  return proven.has(catalog);
}

const positionsByHash = oncePer(({ entries }: CatalogIndex): Map<string, number[]> => {
  const positions = new Map<string, number[]>();
  entries.forEach(({ textHash }, position) => {
    positions.set(textHash, [...(positions.get(textHash) ?? []), position]);
  });
  return positions;
});
