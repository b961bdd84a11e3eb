import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { codeOf, messageOf, Refusal } from "../../platform/errors.ts";
import type { ServerConfig } from "../upstreams/config.ts";
import { UPSTREAM_MARKER } from "../upstreams/self.ts";
import { Located } from "./document.ts";
import { isDisabled, readEntry, Unusable } from "./entry.ts";

export interface ServerFile {
  servers: ServerConfig[];
  /** A sentence for each entry that was skipped. */
  warnings: string[];
}

/** Reads the file in which Claude Desktop, Claude Code, Cursor or VS Code lists its servers. */
export function readServerFile(path: string, env: NodeJS.ProcessEnv): ServerFile {
  if (env[UPSTREAM_MARKER]) {
    const warning = `${path} is not read, because another radar-mcp started this one.`;
    return { servers: [], warnings: [warning] };
  }
  const entries = serverList(Located.parse(path, readText(path))).uniqueMembers();
  const surroundings = { env, folder: projectFolder(path) };
  const file: ServerFile = { servers: [], warnings: [] };
  for (const entry of entries) {
    if (!entry.name.trim()) throw entry.refusal("this server has no name; give it one.");
    try {
      if (!isDisabled(entry)) file.servers.push(readEntry(entry, surroundings));
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      file.warnings.push(`${entry.place}: ${entry.name} is skipped: ${error.message}.`);
    }
  }
  return file;
}

const READ_FAULTS: Record<string, string> = {
  ENOENT: "does not exist; check the path",
  EISDIR: "is a folder; name the JSON file in it",
  EACCES: "may not be read by this user; change its permissions",
  ERR_ENCODING_INVALID_ENCODED_DATA: "is not UTF-8 text; save it as UTF-8",
};

function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const fault = READ_FAULTS[String(codeOf(error))] ?? `cannot be read: ${messageOf(error)}`;
    throw new Refusal(`${path} ${fault}.`);
  }
}

/** VS Code calls the list `servers`, and in its settings file keeps it under `mcp`. */
function serverList(root: Located): Located {
  const list = root.field("mcpServers", "servers") ?? root.field("mcp")?.field("servers");
  if (list) return list;
  throw root.refusal('no servers are listed; put them in { "mcpServers": { "name": { ... } } }.');
}

/** An editor keeps the file in a folder of its own, but means paths from the project's. */
function projectFolder(path: string): string {
  const folder = dirname(resolve(path));
  return [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : folder;
}
