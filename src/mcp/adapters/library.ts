import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { Refusal } from "../../platform/errors.ts";
import type { Door } from "../door.ts";
import type { Library } from "../library.ts";

/** MCP's own code, for which the SDK has no name. */
const RESOURCE_NOT_FOUND = -32002;

/** Runs one request on the caller's door, and answers a refusal with this JSON-RPC code. */
export type WithDoor = <Result>(
  use: (door: Door) => Promise<Result>,
  refusalCode?: number,
) => Promise<Result>;

/** Answers the requests for resources, prompts and completions. */
export function serveLibrary(server: Server, withDoor: WithDoor): void {
  function find<Result>(
    ask: (library: Library) => Promise<Result | undefined>,
    thing: string,
    code: number = ErrorCode.InvalidParams,
  ): Promise<Result> {
    return withDoor(async (door) => {
      const result = await ask(door.library());
      if (!result) throw new Refusal(`Not found: no such ${thing}.`);
      return result;
    }, code);
  }

  server.setRequestHandler(ListResourcesRequestSchema, () =>
    withDoor(async (door) => ({ resources: await door.library().listResources() })),
  );
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () =>
    withDoor(async (door) => ({ resourceTemplates: await door.library().listTemplates() })),
  );
  server.setRequestHandler(ListPromptsRequestSchema, () =>
    withDoor(async (door) => ({ prompts: await door.library().listPrompts() })),
  );
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) =>
    find((library) => library.readResource(params.uri), "resource", RESOURCE_NOT_FOUND),
  );
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) =>
    find((library) => library.getPrompt(params.name, params.arguments ?? {}), "prompt"),
  );
  server.setRequestHandler(CompleteRequestSchema, ({ params }) =>
    find((library) => library.complete(params), "prompt or resource template"),
  );
}
