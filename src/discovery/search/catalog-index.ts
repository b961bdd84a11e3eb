import type { Catalog, Source } from "../../mcp/catalog.ts";
import type { CatalogTool } from "../../mcp/tool.ts";
import { oncePer } from "../../platform/memo.ts";
import { mapInSlices } from "../../platform/slices.ts";
import { type FieldTerms, fieldTerms, KeywordIndex } from "./keyword-index.ts";
import { ToolNames } from "./tool-names.ts";
import { toolText } from "./tool-text.ts";
import { textHash } from "./vector-recipe.ts";

/** What search derives from one tool, without the model. */
export interface Entry {
  tool: CatalogTool;
  sourceName: string;
  terms: FieldTerms;
  textHash: string;
}

/** What search derives from one catalog, without the model. Tools are known by position. */
export interface CatalogIndex {
  entries: readonly Entry[];
  keywords: KeywordIndex;
  names: ToolNames;
}

export const indexOf = oncePer(async ({ sources }: Catalog): Promise<CatalogIndex> => {
  const entries = await entriesOf(sources);
  const names = new ToolNames();
  await mapInSlices(entries, ({ tool }, position) => names.add(tool, position));
  return { entries, names, keywords: await KeywordIndex.of(entries.map(({ terms }) => terms)) };
});

/** A change makes a new catalog, but the tools that did not change are the same objects. */
const known = new WeakMap<CatalogTool, Entry>();

export function entriesOf(sources: readonly Source[]): Promise<Entry[]> {
  const tools = sources.flatMap(({ name, tools }) => tools.map((tool) => ({ tool, name })));
  return mapInSlices(tools, ({ tool, name }) => known.get(tool) ?? analyse(tool, name));
}

function analyse(tool: CatalogTool, sourceName: string): Entry {
  const text = toolText(tool, sourceName);
  const entry = { tool, sourceName, terms: fieldTerms(text), textHash: textHash(text) };
  known.set(tool, entry);
  return entry;
}
