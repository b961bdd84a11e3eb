import { z } from "zod";
import type { Catalog } from "../../mcp/catalog.ts";
import { type DeclaredTool, declareTool } from "../../mcp/define-tool.ts";
import { type SearchReply, searchReply } from "../reply/search-reply.ts";
import { nameSources } from "../reply/source-names.ts";
import type { RadarCall } from "../visit.ts";

const input = z.object({
  query: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .describe("What you want to do, or a tool's or source's name."),
  max_results: z.int().min(1).max(25).default(5),
  min_relevance: z.number().min(0).max(1).default(0.5),
  max_tokens: z.int().min(1).default(4000),
});

async function search(args: z.output<typeof input>, call: RadarCall): Promise<SearchReply> {
  const { engine, catalog, actor } = call;
  const { query } = args;
  const findings = await engine.search(catalog, {
    query,
    count: args.max_results,
    scope: actor.scope,
  });
  return searchReply(findings, {
    catalog,
    query,
    scope: actor.scope,
    minRelevance: args.min_relevance,
    maxTokens: args.max_tokens,
  });
}

/** Declared per catalog: an agent cannot search for what it does not know is there. */
export function radarSearch({ sources }: Pick<Catalog, "sources">): DeclaredTool<RadarCall> {
  return declareTool({
    name: "radar_search",
    description: `Find tools for a task, with their schemas. Sources: ${nameSources(sources)}.`,
    scope: "radars:read",
    hints: { readOnly: true },
    input,
    examples: [],
    handler: search,
  });
}
