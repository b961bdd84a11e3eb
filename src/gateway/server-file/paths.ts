import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { StdioServer } from "../upstreams/config.ts";

/** People type `~/notes` as they would in a shell, but none is involved. */
export function withHome(path: string): string {
  return /^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** Those of its command and arguments that are relative paths to something in the folder. */
export function pathsIn(folder: string, { command, args }: StdioServer): string[] {
  return [command, ...args].filter(
    (word) => word !== "" && !isAbsolute(word) && existsSync(join(folder, word)),
  );
}
