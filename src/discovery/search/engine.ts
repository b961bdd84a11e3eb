import { covers, type Scope } from "../../accounts/scopes.ts";
import type { Catalog } from "../../mcp/catalog.ts";
import type { CatalogTool } from "../../mcp/tool.ts";
import { type Lesson, withLessons } from "../learning/lessons.ts";
import type { Model } from "../model/model.ts";
import { type CatalogIndex, type Entry, indexOf } from "./catalog-index.ts";
import { Indexer, type IndexerParts } from "./indexer.ts";
import { type Evidence, type Meaning, NO_MEANING, rank, type Scored } from "./ranking.ts";
import { relevanceOf } from "./relevance.ts";
import { VectorIndex } from "./vector-index.ts";
import type { Vector } from "./vectors.ts";

export interface Hit {
  tool: CatalogTool;
  score: number;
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
  /** The query as the model read it, unless it only looked up a name, which teaches nothing. */
  request?: { model: string; vector: Vector };
}

export interface Search {
  query: string;
  count: number;
  scope: Scope;
  /** What this caller's use has taught, in one model's terms. */
  lessons(model: string): Promise<readonly Lesson[]>;
}

interface Understanding {
  meaning: Meaning;
  shortfall?: Shortfall;
  request?: Findings["request"];
}

/** Finds tools by meaning and by keywords, and by keywords alone for as long as it must. */
export class SearchEngine {
  readonly #model: Model;
  #indexer: Indexer | undefined;

  constructor(model: Model, parts: IndexerParts, graphFrom: number) {
    this.#model = model;
    model.on("settled", () => {
      this.#indexer?.stop();
      this.#indexer =
        model.embedder && new Indexer(model.embedder, new VectorIndex(graphFrom), parts);
      this.catchUp();
    });
  }

  /** False while search has only keywords. */
  get hasModel(): boolean {
    return this.#model.embedder !== undefined;
  }

  /** To be called when a source has changed. */
  catchUp(): void {
    void this.#indexer?.catchUp();
  }

  /** Resolves once the model has loaded or failed, and the sources are known and indexed. */
  async warmUp(sourcesKnown: Promise<void>): Promise<void> {
    await Promise.all([this.#model.start(), sourcesKnown]);
    await this.#indexer?.catchUp();
  }

  async close(): Promise<void> {
    this.#indexer?.stop();
    await this.#model.close();
  }

  async search(catalog: Catalog, search: Search): Promise<Findings> {
    void this.#model.start();
    const index = await indexOf(catalog);
    // Asked first, so that the model works while the keywords are looked up.
    const understanding = this.#understand(search, index);
    const coverage = index.keywords.coverage(search.query);
    const named = index.names.namedIn(search.query);
    const { meaning, shortfall, request } = await understanding;

    const isLookup = named.size > 0 && !/\s/.test(search.query);
    return {
      ...choose({ meaning, coverage, named }, index, search),
      shortfall,
      request: isLookup ? undefined : request,
    };
  }

  async #understand({ query, lessons }: Search, index: CatalogIndex): Promise<Understanding> {
    const indexer = this.#indexer;
    const model = indexer?.embedder.fingerprint ?? "";
    const [vector, learned] = indexer
      ? await Promise.all([indexer.embedder.embed(query).catch(() => {}), lessons(model)])
      : [];
    if (!indexer || !vector || !learned) {
      const shortfall = this.#model.loading ? "model-loading" : "model-unavailable";
      return { meaning: NO_MEANING, shortfall };
    }

    const { vectors } = indexer;
    const complete = vectors.covers(index);
    // A pass that failed, say with the database away, is taken up again here.
    if (!complete && !indexer.busy) this.catchUp();
    return {
      meaning: withLessons(vectors.meaningOf(vector, index), learned, { vector, index, vectors }),
      shortfall: complete ? undefined : "indexing",
      request: { model, vector },
    };
  }
}

function choose(
  evidence: Evidence,
  { entries }: CatalogIndex,
  { count, scope }: Search,
): Pick<Findings, "hits" | "withheld"> {
  const toolAt = (position: number): CatalogTool => (entries[position] as Entry).tool;
  const mayRun = (position: number): boolean => covers(scope, toolAt(position).scope);

  const ranked = rank(evidence, count, mayRun);
  const asHit = ({ position, score }: Scored): Hit => ({
    tool: toolAt(position),
    score,
    relevance: relevanceOf(score),
  });

  const mayRunAll = covers(scope, "radars:manage");
  const [barred] = mayRunAll ? [] : rank(evidence, 1, (position) => !mayRun(position));
  const isBest = barred && barred.score > (ranked[0]?.score ?? Number.NEGATIVE_INFINITY);
  return {
    hits: ranked.map(asHit),
    withheld: isBest ? asHit(barred) : undefined,
  };
}
