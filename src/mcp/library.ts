import type {
  CompleteRequestParams,
  CompleteResult,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplate,
} from "@modelcontextprotocol/sdk/types.js";
import type { Actor } from "../accounts/actor.ts";
import type { Catalog } from "./catalog.ts";

/**
 * What a source offers one caller besides tools. The three that take a URI or a name answer
 * undefined for one that is not theirs, and throw a `Refusal` for one that is but cannot be had.
 */
export interface Library {
  listResources(): Promise<Resource[]>;
  listTemplates(): Promise<ResourceTemplate[]>;
  listPrompts(): Promise<Prompt[]>;
  readResource(uri: string): Promise<ReadResourceResult | undefined>;
  getPrompt(name: string, args: Record<string, string>): Promise<GetPromptResult | undefined>;
  complete(request: CompleteRequestParams): Promise<CompleteResult | undefined>;
}

export interface Reader {
  actor: Actor;
  /** What the caller can see, so that a resource need not show what a hidden tool would. */
  catalog: Catalog;
  /** Whether the gateway shows what an upstream calls this. Absent if it shows everything. */
  allows?(name: string): boolean;
}

/** The libraries of a catalog's sources as one. The first to own a URI or a name answers for it. */
export function libraryFor(reader: Reader): Library {
  const libraries = reader.catalog.sources.flatMap((source) => source.library?.(reader) ?? []);

  async function all<Item>(
    list: (library: Library) => Promise<Item[]>,
    key: keyof Item,
  ): Promise<Item[]> {
    const items = (await Promise.all(libraries.map(list))).flat();
    const seen = new Set<unknown>();
    return items.filter((item) => !seen.has(item[key]) && seen.add(item[key]));
  }

  async function first<Answer>(
    ask: (library: Library) => Promise<Answer | undefined>,
  ): Promise<Answer | undefined> {
    for (const library of libraries) {
      const answer = await ask(library);
      if (answer) return answer;
    }
    return undefined;
  }

  return {
    listResources: () => all((library) => library.listResources(), "uri"),
    listTemplates: () => all((library) => library.listTemplates(), "uriTemplate"),
    listPrompts: () => all((library) => library.listPrompts(), "name"),
    readResource: (uri) => first((library) => library.readResource(uri)),
    getPrompt: (name, args) => first((library) => library.getPrompt(name, args)),
    complete: (request) => first((library) => library.complete(request)),
  };
}
