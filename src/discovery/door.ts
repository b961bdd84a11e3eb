import type { Catalog } from "../mcp/catalog.ts";
import type { DeclaredTool } from "../mcp/define-tool.ts";
import type { Door } from "../mcp/door.ts";
import { libraryFor } from "../mcp/library.ts";
import type { ToolDefinition } from "../mcp/tool.ts";
import { oncePer } from "../platform/memo.ts";
import { fitList } from "./budget/fit-list.ts";
import { fitResult } from "./budget/fit-result.ts";
import { byValue } from "./memory/rules.ts";
import { readMemory } from "./remembering.ts";
import { execute, radarExecuteTool } from "./tools/execute.ts";
import { radarManageCache } from "./tools/manage-cache.ts";
import { radarSearch } from "./tools/search.ts";
import { type RadarCall, runnable, runOwnTool, usageOf, type Visit } from "./visit.ts";

export const radarTools = oncePer((catalog: Catalog): DeclaredTool<RadarCall>[] => [
  radarSearch(catalog),
  radarExecuteTool,
  radarManageCache,
]);

/** Lists the three Radar tools and what the caller has used. Any runnable tool can be called. */
export function radarDoor(visit: Visit): Door {
  return {
    async listTools({ unsent } = {}) {
      const listed = await listTools(visit);
      const full = visit.catalog.definitions;
      if (!unsent) usageOf(visit)?.noteList(visit.gateway.id, { listed, full });
      return listed;
    },

    library: () => libraryFor(visit),

    async callTool(name, args, channel) {
      const call: RadarCall = { ...visit, ...channel };
      const own = radarTools(visit.catalog).find((tool) => tool.definition.name === name);
      const result = await (own ? runOwnTool(call, own, args) : execute(call, name, args));
      return visit.budget ? fitResult(visit, result, visit.budget) : result;
    },
  };
}

async function listTools(visit: Visit): Promise<ToolDefinition[]> {
  const fixed = radarTools(visit.catalog).map((tool) => tool.definition);
  // Pins outlast a memory that was made smaller than their number, but are not all listed.
  const memory = (await readMemory(visit).catch(() => [])).slice(0, visit.gateway.memorySize);
  const remembered = memory.flatMap(({ name }) => runnable(visit, name)?.definition ?? []);
  if (!visit.budget) return [...fixed, ...remembered];

  const byMerit = byValue(memory, visit.now()).map(({ name }) => name);
  return fitList({ fixed, remembered, byMerit }, visit.budget);
}
