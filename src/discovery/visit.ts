import { type Actor, PLAYGROUND } from "../accounts/actor.ts";
import { covers } from "../accounts/scopes.ts";
import type { RadarUsage } from "../gateway/activity/radar-usage.ts";
import type { Gateway } from "../gateway/gateways.ts";
import { type Catalog, createCatalog } from "../mcp/catalog.ts";
import { bindTool, type DeclaredTool } from "../mcp/define-tool.ts";
import type { Dispatch } from "../mcp/dispatcher.ts";
import type { Channel } from "../mcp/door.ts";
import type { Arguments, CatalogTool, ToolResult } from "../mcp/tool.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { LongResults } from "./budget/long-results.ts";
import type { Learning } from "./learning/learning.ts";
import type { Owner } from "./memory/store.ts";
import type { ToolMemory } from "./memory/tool-memory.ts";
import type { SearchEngine } from "./search/engine.ts";

/** What Radar mode is built on. */
export interface Discovery {
  engine: SearchEngine;
  memory: ToolMemory;
  learning: Learning;
  longResults: LongResults;
  usage: RadarUsage;
  dispatch: Dispatch;
  log: Log;
  now: Clock;
}

/** One caller at one gateway's `/radar`. */
export interface Visit extends Discovery {
  actor: Actor;
  gateway: Gateway;
  catalog: Catalog;
  /** The most tokens that any list or text reply may take. */
  budget?: number;
}

export type RadarCall = Visit & Channel;

export function ownerOf({ actor, gateway }: Visit): Owner {
  return { userId: actor.user.id, gatewayId: gateway.id };
}

/** Undefined in the playground, whose trials say nothing of what agents need. */
export function usageOf({ actor, usage }: Visit): RadarUsage | undefined {
  return actor.connection === PLAYGROUND ? undefined : usage;
}

export function runnable({ catalog, actor }: Visit, name: string): CatalogTool | undefined {
  const tool = catalog.find(name);
  return tool && covers(actor.scope, tool.scope) ? tool : undefined;
}

export function isAlwaysListed(name: string): boolean {
  return /^radar_(search|execute_tool|manage_cache)$/.test(name);
}

/** Radar's own tools are in no gateway's catalog, but pass through the same dispatcher. */
export async function runOwnTool(
  call: RadarCall,
  tool: DeclaredTool<RadarCall>,
  args: Arguments,
): Promise<ToolResult> {
  const tools = [bindTool<RadarCall>(tool, call)];
  const own = createCatalog([{ name: "radar", status: "ready", tools }]);
  // A model that must fill in every field sends null for those that it would leave out.
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
  const { result } = await call.dispatch(own, tool.definition.name, given, call);
  return result;
}
