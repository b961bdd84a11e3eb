import type { Readable } from "node:stream";
import { codeOf } from "../../platform/errors.ts";

/**
 * Where files' bytes are kept, under the ids of their rows in `files`. The rows decide what exists:
 * a key has one writer at a time, and is read only after its `put` has resolved.
 */
export interface FileStore {
  /** Resolves once all `size` bytes are durable. What a failed one leaves, the next replaces. */
  put(key: string, bytes: AsyncIterable<Uint8Array>, size: number): Promise<void>;
  /** Rejects with the code ENOENT, rather than failing in mid-stream, if nothing is stored. */
  open(key: string): Promise<Readable>;
  /** Does nothing if nothing is stored. */
  remove(key: string): Promise<void>;
}

/** Reads the file through. Answers nothing if nothing is stored. */
export async function sizeIn(store: FileStore, key: string): Promise<number | undefined> {
  try {
    let size = 0;
    for await (const chunk of await store.open(key)) size += chunk.length;
    return size;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}
