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
}

/** The libraries of a catalog's sources as one. The first to own a URI or a name answers for it. */
export function libraryFor(reader: Reader): Library {
  const libraries = reader.catalog.sources.flatMap((source) => source.library?.(reader) ?? []);

  async function all<Item>(list: (library: Library) => Promise<Item[]>): Promise<Item[]> {
    return (await Promise.all(libraries.map(list))).flat();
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
    listResources: () => all((library) => library.listResources()),
    listTemplates: () => all((library) => library.listTemplates()),
    listPrompts: () => all((library) => library.listPrompts()),
    readResource: (uri) => first((library) => library.readResource(uri)),
    getPrompt: (name, args) => first((library) => library.getPrompt(name, args)),
    complete: (request) => first((library) => library.complete(request)),
  };
}
