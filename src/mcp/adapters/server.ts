import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import type {
  CallToolRequestParams,
  CompleteRequestParams,
  GetPromptRequestParams,
  ProgressNotification,
  ReadResourceRequestParams,
} from "@modelcontextprotocol/sdk/types.js";
import { Refusal } from "../../platform/errors.ts";
import { isJsonObject } from "../../platform/json.ts";
import { type Log, reportFailure } from "../../platform/log.ts";
import type { Door } from "../door.ts";
import type { Library } from "../library.ts";

// What we are as a server, in either era: `legacy` is the revisions up to 2025-11-25, and `modern`
// is 2026-07-28. The names are the SDK's.

export const MODERN_REVISION = "2026-07-28";

/** The most bytes that a client may send at once. */
export const MESSAGE_LIMIT = 16 * 1024 * 1024;

export const CAPABILITIES = {
  tools: { listChanged: true },
  resources: {},
  prompts: {},
  completions: {},
};

/** Some serialisers write null for "no arguments", which both SDKs would refuse. */
export function dropNullArguments(message: unknown): void {
  const params = isJsonObject(message) && message.params;
  if (isJsonObject(params) && params.arguments === null) delete params.arguments;
}

/** Runs one request on the caller's door. */
export type Enter = <Result>(use: (door: Door) => Promise<Result>) => Promise<Result>;

/** The way back to the client while its call runs. */
export interface Line {
  signal: AbortSignal;
  notify(news: ProgressNotification): Promise<void>;
  toolsChanged(): void;
}

/** The answer to each request. What these throw is fit to be sent as a JSON-RPC error. */
export class Answers {
  readonly #enter: Enter;
  readonly #log: Log;

  constructor(enter: Enter, log: Log) {
    this.#enter = enter;
    this.#log = log;
  }

  listTools() {
    return this.#answer(async (door) => ({ tools: [...(await door.listTools())] }));
  }

  callTool(params: CallToolRequestParams, { signal, notify, toolsChanged }: Line) {
    const progressToken = params._meta?.progressToken;
    return this.#answer((door) =>
      door.callTool(params.name, params.arguments ?? {}, {
        signal,
        toolsChanged,
        progress(update) {
          if (progressToken === undefined) return;
          // A client that has gone away needs no news.
          notify({ method: "notifications/progress", params: { ...update, progressToken } }).catch(
            () => {},
          );
        },
      }),
    );
  }

  listResources() {
    return this.#answer(async (door) => ({ resources: await door.library().listResources() }));
  }

  listTemplates() {
    return this.#answer(async (door) => ({
      resourceTemplates: await door.library().listTemplates(),
    }));
  }

  listPrompts() {
    return this.#answer(async (door) => ({ prompts: await door.library().listPrompts() }));
  }

  readResource({ uri }: ReadResourceRequestParams) {
    const code = ProtocolErrorCode.ResourceNotFound;
    return this.#find("resource", (library) => library.readResource(uri), { code, data: { uri } });
  }

  getPrompt({ name, arguments: args = {} }: GetPromptRequestParams) {
    return this.#find("prompt", (library) => library.getPrompt(name, args));
  }

  complete(params: CompleteRequestParams) {
    return this.#find("prompt or resource template", (library) => library.complete(params));
  }

  #find<Result>(
    thing: string,
    ask: (library: Library) => Promise<Result | undefined>,
    refusal: RefusalForm = { code: ProtocolErrorCode.InvalidParams },
  ): Promise<Result> {
    return this.#answer(async (door) => {
      const result = await ask(door.library());
      if (!result) throw new Refusal(`Not found: no such ${thing}.`);
      return result;
    }, refusal);
  }

  /** The SDKs send a thrown error's message to the client, so only our own may reach them. */
  async #answer<Result>(
    use: (door: Door) => Promise<Result>,
    { code, data }: RefusalForm = { code: ProtocolErrorCode.InvalidRequest },
  ): Promise<Result> {
    try {
      return await this.#enter(use);
    } catch (error) {
      if (error instanceof Refusal) throw new ProtocolError(code, error.message, data);
      throw new ProtocolError(ProtocolErrorCode.InternalError, reportFailure(this.#log, error));
    }
  }
}

interface RefusalForm {
  code: ProtocolErrorCode;
  data?: unknown;
}
