import type { Actor } from "../accounts/actor.ts";
import type { Catalog } from "./catalog.ts";
import type { Dispatch } from "./dispatcher.ts";
import { type Library, libraryFor } from "./library.ts";
import type { Arguments, Call, ToolDefinition, ToolResult } from "./tool.ts";

/** `mcp` lists every tool; `radar` lists three, and those that the caller has used. */
export type DoorName = "mcp" | "radar";

/** What the protocol offers a running call. */
export interface Channel extends Omit<Call, "actor"> {
  /** Tells the client that listing again would give another answer. */
  toolsChanged(): void;
}

/** What one caller finds behind one endpoint, in no particular protocol revision. */
export interface Door {
  /** `unsent` marks a list that is only compared with another, and so is not counted. */
  listTools(purpose?: { unsent?: boolean }): Promise<readonly ToolDefinition[]>;
  callTool(name: string, args: Arguments, channel: Channel): Promise<ToolResult>;
  library(): Library;
}

export function fullDoor(catalog: Catalog, actor: Actor, dispatch: Dispatch): Door {
  return {
    listTools: async () => catalog.definitions,
    library: () => libraryFor({ actor, catalog }),
    async callTool(name, args, { signal, progress }) {
      const { result } = await dispatch(catalog, name, args, { actor, signal, progress });
      return result;
    },
  };
}
