import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { ShowProgress } from "../../platform/progress.ts";
import type { Embedder } from "../model/model.ts";
import type { Entry } from "./catalog-index.ts";
import { embedTool } from "./vector-recipe.ts";
import type { VectorStore } from "./vector-store.ts";
import type { Vector } from "./vectors.ts";

const READ_BATCH = 500;
const WRITE_BATCH = 25;

/** Gives tools their vectors from one model, in the background, embedding only what is new. */
export class Indexer {
  readonly embedder: Embedder;
  readonly #store: VectorStore;
  readonly #log: Log;
  readonly #showProgress: ShowProgress;
  readonly #vectors = new WeakMap<Entry, Vector>();
  readonly #requested = new WeakSet<Entry>();
  #reading: Promise<unknown> = Promise.resolve();
  #embedding: Promise<void> = Promise.resolve();
  #pending = 0;
  #embedded = 0;
  #toEmbed = 0;

  constructor(embedder: Embedder, store: VectorStore, log: Log, showProgress: ShowProgress) {
    this.embedder = embedder;
    this.#store = store;
    this.#log = log;
    this.#showProgress = showProgress;
  }

  get busy(): boolean {
    return this.#pending > 0;
  }

  vectorOf(entry: Entry): Vector | undefined {
    return this.#vectors.get(entry);
  }

  /** Stored vectors are read in a queue of their own, so they never wait behind the model. */
  request(entries: readonly Entry[]): void {
    const fresh = entries.filter((entry) => !this.#requested.has(entry));
    if (fresh.length === 0) return;
    for (const entry of fresh) this.#requested.add(entry);

    this.#pending++;
    const missing = this.#reading.then(() => this.#readStored(fresh));
    this.#reading = missing.catch(() => {});
    this.#embedding = Promise.all([missing, this.#embedding])
      .then(([entries]) => this.#embedAll(entries))
      .catch((error) => {
        this.#log.debug(`Indexing stopped: ${messageOf(error)}`);
        for (const entry of fresh) if (!this.#vectors.has(entry)) this.#requested.delete(entry);
      })
      .finally(() => this.#pending--);
  }

  /** Resolves when all that was requested has a vector, or has failed to get one. */
  async idle(): Promise<void> {
    while (this.busy) await this.#embedding.then(() => nextTurn());
  }

  /** Answers those that the store lacks. */
  async #readStored(entries: Entry[]): Promise<Entry[]> {
    for (const batch of batches(entries, READ_BATCH)) {
      const hashes = batch.map((entry) => entry.textHash);
      const stored = await this.#store.read(this.embedder.fingerprint, hashes);
      for (const entry of batch) {
        const vector = stored.get(entry.textHash);
        if (vector) this.#vectors.set(entry, vector);
      }
      await nextTurn();
    }
    const missing = entries.filter((entry) => !this.#vectors.has(entry));
    this.#toEmbed += missing.length;
    return missing;
  }

  async #embedAll(entries: Entry[]): Promise<void> {
    for (const batch of batches(entries, WRITE_BATCH)) {
      const made = new Map<string, Vector>();
      for (const entry of batch) {
        const vector = await embedTool(entry.text, this.embedder);
        made.set(entry.textHash, vector);
        this.#vectors.set(entry, vector);
      }
      await this.#store.write(this.embedder.fingerprint, made);
      this.#embedded += batch.length;
      this.#showProgress("Indexing tools", this.#embedded, this.#toEmbed);
    }
  }
}

function* batches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
