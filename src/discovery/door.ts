import { type Catalog, createCatalog } from "../mcp/catalog.ts";
import { bindTool, type DeclaredTool } from "../mcp/define-tool.ts";
import type { Door } from "../mcp/door.ts";
import { execute, radarExecuteTool } from "./tools/execute.ts";
import { radarManageCache } from "./tools/manage-cache.ts";
import { radarSearch } from "./tools/search.ts";
import { type RadarCall, readMemory, runnable, type Visit } from "./visit.ts";

const declared = new WeakMap<Catalog, DeclaredTool<RadarCall>[]>();

export function radarTools(catalog: Catalog): DeclaredTool<RadarCall>[] {
  const tools = declared.get(catalog) ?? [radarSearch(catalog), radarExecuteTool, radarManageCache];
  declared.set(catalog, tools);
  return tools;
}

/** Lists the three Radar tools and what the caller has used. Any runnable tool can be called. */
export function radarDoor(visit: Visit): Door {
  const ownTools = radarTools(visit.catalog);

  return {
    async listTools() {
      const memory = await readMemory(visit).catch(() => []);
      // Pins outlast a memory that was made smaller than their number, but are not all listed.
      const remembered = memory
        .slice(0, visit.gateway.memorySize)
        .flatMap(({ name }) => runnable(visit, name) ?? []);
      return [...ownTools, ...remembered].map((tool) => tool.definition);
    },

    async callTool(name, args, channel) {
      const call: RadarCall = { ...visit, ...channel };
      if (!ownTools.some((tool) => tool.definition.name === name)) return execute(call, name, args);

      const tools = ownTools.map((tool) => bindTool<RadarCall>(tool, call));
      const ownCatalog = createCatalog([{ name: "radar", status: "ready", tools }]);
      const { result } = await visit.dispatch(ownCatalog, name, args, call);
      return result;
    },
  };
}
