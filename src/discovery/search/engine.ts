import { covers, type Scope } from "../../accounts/scopes.ts";
import type { Catalog, Source } from "../../mcp/catalog.ts";
import type { CatalogTool } from "../../mcp/tool.ts";
import type { Log } from "../../platform/log.ts";
import type { ShowProgress } from "../../platform/progress.ts";
import type { Model } from "../model/model.ts";
import { type CatalogIndex, entriesOf, indexOf } from "./catalog-index.ts";
import { Indexer } from "./indexer.ts";
import { best, scoreTools } from "./ranking.ts";
import { relevanceOf } from "./relevance.ts";
import type { VectorStore } from "./vector-store.ts";
import { dot } from "./vectors.ts";

export interface Hit {
  tool: CatalogTool;
  relevance: number;
}

/** Why a search could not use meaning for every tool. */
export type Shortfall = "model-loading" | "model-unavailable" | "indexing";

export interface Findings {
  /** The best that the caller may run, best first, however weak. */
  hits: Hit[];
  /** The best match of all, if the caller's scope is what kept it out. */
  withheld?: Hit;
  shortfall?: Shortfall;
}

export interface Search {
  query: string;
  count: number;
  scope: Scope;
}

/** Finds tools by meaning and by keywords, and by keywords alone for as long as it must. */
export class SearchEngine {
  readonly #model: Model;
  #indexer: Indexer | undefined;
  readonly #sources: () => readonly Source[];

  constructor(parts: {
    model: Model;
    store: VectorStore;
    log: Log;
    showProgress: ShowProgress;
    /** Every source that this process has, to index before anyone searches it. */
    sources(): readonly Source[];
  }) {
    const { model, store, log, showProgress, sources } = parts;
    this.#model = model;
    this.#sources = sources;
    model.on("settled", () => {
      this.#indexer = model.embedder && new Indexer(model.embedder, store, log, showProgress);
      this.catchUp();
    });
  }

  /** Starts on the tools that have no vector, if the model is running. */
  catchUp(): void {
    this.#indexer?.request(entriesOf(this.#sources()));
  }

  /** Resolves once the model has loaded or failed, and the sources are known and indexed. */
  async warmUp(sourcesKnown: Promise<void>): Promise<void> {
    await Promise.all([this.#model.start(), sourcesKnown]);
    this.catchUp();
    await this.#indexer?.idle();
  }

  async search(catalog: Catalog, { query, count, scope }: Search): Promise<Findings> {
    void this.#model.start();
    const index = indexOf(catalog);
    const indexer = this.#indexer;
    indexer?.request(index.entries);
    const meaning = await indexer?.embedder.embed(query).catch(() => undefined);

    const scored = scoreTools(index, query, (entry) => {
      const vector = indexer?.vectorOf(entry);
      return meaning && vector && dot(meaning, vector);
    });
    const top = (candidates: typeof scored, limit: number): Hit[] =>
      best(candidates, limit).map(({ entry, score }) => ({
        tool: entry.tool,
        relevance: relevanceOf(score),
      }));
    const [leader] = top(scored, 1);
    return {
      hits: top(
        scored.filter(({ entry }) => covers(scope, entry.tool.scope)),
        count,
      ),
      withheld: leader && !covers(scope, leader.tool.scope) ? leader : undefined,
      shortfall: meaning ? this.#unindexed(index) : this.#modelShortfall(),
    };
  }

  #unindexed({ entries }: CatalogIndex): Shortfall | undefined {
    return entries.every((entry) => this.#indexer?.vectorOf(entry)) ? undefined : "indexing";
  }

  #modelShortfall(): Shortfall {
    return this.#model.loading ? "model-loading" : "model-unavailable";
  }
}
