import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { Refusal } from "../../platform/errors.ts";
import { type Log, reportFailure } from "../../platform/log.ts";
import { PRODUCT } from "../../platform/package.ts";
import type { Door } from "../door.ts";
import { serveLibrary, type WithDoor } from "./library.ts";

/** Shared, because building one costs more than the rest of a request. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** The most bytes that a client may send at once. */
export const MESSAGE_LIMIT = 16 * 1024 * 1024;

/** Runs one request on the caller's door. */
export type Enter = <Result>(use: (door: Door) => Promise<Result>) => Promise<Result>;

export function createMcpServer(enter: Enter, log: Log): Server {
  const server = new Server(PRODUCT, {
    capabilities: { tools: { listChanged: true }, resources: {}, prompts: {}, completions: {} },
    jsonSchemaValidator,
  });

  // The SDK sends a thrown error's message to the client, so only our own may reach it.
  const withDoor: WithDoor = async (use, refusalCode = ErrorCode.InvalidRequest) => {
    try {
      return await enter(use);
    } catch (error) {
      if (error instanceof Refusal) throw new McpError(refusalCode, error.message);
      throw new McpError(ErrorCode.InternalError, reportFailure(log, error));
    }
  };

  server.setRequestHandler(ListToolsRequestSchema, () =>
    withDoor(async (door) => ({ tools: await door.listTools() })),
  );

  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    // A client that has gone away needs no news.
    const notify = (news: ServerNotification): void => void sendNotification(news).catch(() => {});
    const progressToken = params._meta?.progressToken;
    return withDoor((door) =>
      door.callTool(params.name, params.arguments ?? {}, {
        signal,
        progress(update) {
          if (progressToken === undefined) return;
          notify({ method: "notifications/progress", params: { ...update, progressToken } });
        },
        toolsChanged: () => notify({ method: "notifications/tools/list_changed" }),
      }),
    );
  });

  serveLibrary(server, withDoor);
  return server;
}
