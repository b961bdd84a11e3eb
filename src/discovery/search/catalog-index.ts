import type { Catalog, Source } from "../../mcp/catalog.ts";
import type { CatalogTool } from "../../mcp/tool.ts";
import { fieldTerms, KeywordIndex } from "./keyword-index.ts";
import { ToolNames } from "./tool-names.ts";
import { type ToolText, toolText } from "./tool-text.ts";
import { textHash } from "./vector-recipe.ts";

export interface Entry {
  tool: CatalogTool;
  text: ToolText;
  textHash: string;
}

/** What search derives from one catalog, without the model. Tools are known by position. */
export interface CatalogIndex {
  entries: readonly Entry[];
  keywords: KeywordIndex;
  names: ToolNames;
}

const indexes = new WeakMap<Catalog, CatalogIndex>();

/** A changed source makes a new catalog, but the other sources' tools are the same objects. */
const entries = new WeakMap<CatalogTool, Entry>();

export function indexOf(catalog: Catalog): CatalogIndex {
  const index = indexes.get(catalog) ?? buildIndex(catalog);
  indexes.set(catalog, index);
  return index;
}

export function entriesOf(sources: readonly Source[]): Entry[] {
  return sources.flatMap((source) =>
    source.tools.map((tool) => {
      const known = entries.get(tool);
      if (known) return known;
      const text = toolText(tool, source.name);
      const entry = { tool, text, textHash: textHash(text) };
      entries.set(tool, entry);
      return entry;
    }),
  );
}

function buildIndex(catalog: Catalog): CatalogIndex {
  const entries = entriesOf(catalog.sources);
  return {
    entries,
    keywords: new KeywordIndex(entries.map(({ text }) => fieldTerms(text))),
    names: new ToolNames(entries.map(({ tool }) => tool)),
  };
}
