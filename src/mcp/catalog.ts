import type { Library, Reader } from "./library.ts";
import type { CatalogTool, ToolDefinition } from "./tool.ts";

/** The tools that one source offers. Never changed in place: a change makes a new one. */
export interface Source {
  name: string;
  /** A few words on what it holds, where its name does not say. */
  about?: string;
  /** `connecting` lasts until the first attempt ends. One that is `down` keeps its last tools. */
  status: "connecting" | "ready" | "down";
  tools: readonly CatalogTool[];
  /** Its resources and prompts, if it has any. */
  library?: (reader: Reader) => Library;
}

/**
 * Every tool that is visible to a caller. The same object is handed out until a source changes,
 * so whatever is derived from it can be kept under it in a WeakMap.
 */
export interface Catalog {
  sources: readonly Source[];
  definitions: readonly ToolDefinition[];
  find(name: string): CatalogTool | undefined;
}

export function createCatalog(sources: readonly Source[]): Catalog {
  const tools = sources.flatMap((source) => source.tools);
  const byName = new Map(tools.map((tool) => [tool.definition.name, tool]));
  return {
    sources,
    definitions: tools.map((tool) => tool.definition),
    find: (name) => byName.get(name),
  };
}
