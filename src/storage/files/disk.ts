import { createWriteStream } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { FileStore } from "./store.ts";

/** Keeps files under `files/` in the data folder, spread over 256 folders by their keys. */
export function diskStore(dataDir: string): FileStore {
  const pathOf = (key: string): string => join(dataDir, "files", key.slice(0, 2), key);
  return {
    async put(key, bytes) {
      await mkdir(dirname(pathOf(key)), { recursive: true, mode: 0o700 });
      await pipeline(bytes, createWriteStream(pathOf(key), { mode: 0o600, flush: true }));
    },
    open: async (key) => (await open(pathOf(key))).createReadStream(),
    remove: (key) => rm(pathOf(key), { force: true }),
  };
}
