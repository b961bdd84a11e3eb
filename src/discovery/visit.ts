import type { Actor } from "../accounts/actor.ts";
import { covers } from "../accounts/scopes.ts";
import type { Gateway } from "../gateway/gateways.ts";
import type { Catalog } from "../mcp/catalog.ts";
import type { Dispatch, Dispatched } from "../mcp/dispatcher.ts";
import type { Channel } from "../mcp/door.ts";
import type { Arguments, CatalogTool } from "../mcp/tool.ts";
import { messageOf, Refusal } from "../platform/errors.ts";
import type { Log } from "../platform/log.ts";
import type { Change, Memory } from "./memory/rules.ts";
import type { Owner } from "./memory/store.ts";
import type { ToolMemory } from "./memory/tool-memory.ts";
import type { SearchEngine } from "./search/engine.ts";

/** What Radar mode is built on. */
export interface Discovery {
  engine: SearchEngine;
  memory: ToolMemory;
  dispatch: Dispatch;
  log: Log;
}

/** One caller at one gateway's `/radar`. */
export interface Visit extends Discovery {
  actor: Actor;
  gateway: Gateway;
  catalog: Catalog;
}

export type RadarCall = Visit & Channel;

export function runnable({ catalog, actor }: Visit, name: string): CatalogTool | undefined {
  const tool = catalog.find(name);
  return tool && covers(actor.scope, tool.scope) ? tool : undefined;
}

/** The one way in which Radar runs a tool, whether it was named in `radar_execute_tool` or called. */
export async function runAndRemember(
  call: RadarCall,
  name: string,
  args: Arguments,
): Promise<Dispatched> {
  const { actor, signal, progress } = call;
  const dispatched = await call.dispatch(call.catalog, name, args, { actor, signal, progress });
  if (dispatched.outcome === "ok" && call.gateway.memorySize > 0) {
    // The tool has run, so its result is owed whatever becomes of memory.
    await changeMemory(call, { action: "use", names: [name] }).catch(() => {});
  }
  return dispatched;
}

export function readMemory(visit: Visit): Promise<Memory> {
  return visit.memory
    .read(ownerOf(visit), visit.gateway.memorySize)
    .catch((error) => refuseUnavailable(visit, error));
}

export async function changeMemory(call: RadarCall, change: Change): Promise<Memory> {
  const { before, after } = await call.memory
    .change(ownerOf(call), call.gateway.memorySize, change)
    .catch((error) => refuseUnavailable(call, error));
  const names = (memory: Memory): string => memory.map(({ name }) => name).join();
  if (names(before) !== names(after)) call.toolsChanged();
  return after;
}

function ownerOf({ actor, gateway }: Visit): Owner {
  return { userId: actor.user.id, gatewayId: gateway.id };
}

function refuseUnavailable({ log }: Visit, error: unknown): never {
  if (error instanceof Refusal) throw error;
  log.warn(`Tool memory is unavailable: ${messageOf(error)}`);
  throw new Refusal(
    "Tool memory is unavailable for now; tools still run, so try this again later.",
  );
}
