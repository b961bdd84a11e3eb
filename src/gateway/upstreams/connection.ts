import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ProtocolError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
} from "@modelcontextprotocol/client";
import type { Arguments, Call, ToolResult } from "../../mcp/tool.ts";
import { SECOND } from "../../platform/clock.ts";
import { PRODUCT } from "../../platform/package.ts";
import type { ServerConfig, Timing } from "./config.ts";
import { isSdkError } from "./failures.ts";
import { listEveryTool, shieldToolLists } from "./listing.ts";
import { pause } from "./pause.ts";
import { relayedResult } from "./result.ts";
import { ProcessTransport } from "./stdio/transport.ts";

/** `legacy` opens with the 2025 handshake; `auto` first asks whether 2026-07-28 is spoken. */
export type Opening = "legacy" | "auto";

/** One conversation with a server. It is never reopened: another takes its place. */
export class Connection {
  /** Called when the server's tools may have changed. */
  onStale: () => void = () => {};

  readonly #client: Client;
  readonly #transport: ProcessTransport | StreamableHTTPClientTransport;
  readonly #timing: Timing;
  readonly #ended = new AbortController();
  #checking = false;

  constructor(server: ServerConfig, opening: Opening, timing: Timing) {
    this.#timing = timing;
    this.#transport =
      server.transport === "stdio"
        ? new ProcessTransport(server)
        : new StreamableHTTPClientTransport(new URL(server.url), {
            requestInit: { headers: server.headers },
          });
    this.#client = new Client(PRODUCT, { versionNegotiation: { mode: opening } });
    this.#client.setNotificationHandler("notifications/tools/list_changed", () => this.onStale());
  }

  /** Aborted once the connection is of no more use, with the cause as its reason. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  get identity(): { name: string; title?: string } | undefined {
    return this.#client.getServerVersion();
  }

  async open(): Promise<void> {
    await this.#explained(this.#client.connect(this.#transport, { timeout: this.#timing.connect }));
    shieldToolLists(this.#transport);
    this.#client.onclose = () => this.#ended.abort(this.#processEnding());
    if (!(this.#transport instanceof ProcessTransport)) {
      this.#client.onerror = () => void this.#checkAlive();
    }
    void this.#subscribe();
  }

  listTools(): Promise<unknown[]> {
    return this.#explained(listEveryTool(this.#client, this.#timing.connect));
  }

  /** `tool` is its definition as the server gave it, which may ask for arguments as headers. */
  async callTool(tool: Tool, args: Arguments, { signal, progress }: Call): Promise<ToolResult> {
    // The SDK's own cap on the total would leave the upstream working.
    const cancel = new AbortController();
    const abort = (): void => cancel.abort();
    const cap = setTimeout(abort, this.#timing.callTotal);
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      const answer = this.#client.callTool(
        { name: tool.name, arguments: args },
        {
          toolDefinition: tool,
          signal: cancel.signal,
          timeout: this.#timing.callSilence,
          resetTimeoutOnProgress: true,
          onprogress: progress,
        },
      );
      return relayedResult(await answer);
    } catch (error) {
      throw this.#processEnding() ?? error;
    } finally {
      clearTimeout(cap);
      signal.removeEventListener("abort", abort);
    }
  }

  /** Whether the server turned a request away, unread, because it no longer knows us. */
  isForgotten(error: unknown): boolean {
    const hasSession = "sessionId" in this.#transport && this.#transport.sessionId !== undefined;
    return hasSession && error instanceof SdkHttpError && error.status === 404;
  }

  abandon(cause: unknown): void {
    this.#ended.abort(cause);
  }

  async close(): Promise<void> {
    const inGoodOrder = !this.ended.aborted;
    this.#ended.abort();
    if (inGoodOrder && !(this.#transport instanceof ProcessTransport)) {
      const farewell = this.#transport.terminateSession().catch(() => {});
      await Promise.race([farewell, sleep(SECOND, undefined, { ref: false })]);
    }
    await this.#transport.close();
  }

  #processEnding(): Error | undefined {
    return this.#transport instanceof ProcessTransport ? this.#transport.ending : undefined;
  }

  /** A process's exit, and what it wrote, say more than "connection closed" or "timed out". */
  async #explained<Result>(request: Promise<Result>): Promise<Result> {
    try {
      return await request;
    } catch (error) {
      if (!(this.#transport instanceof ProcessTransport)) throw error;
      const silent = isSdkError(error, SdkErrorCode.RequestTimeout);
      throw (
        this.#processEnding() ??
        (silent ? this.#transport.explain("did not answer in time") : error)
      );
    }
  }

  /** HTTP has no connection to lose, and one failed request is too little to end the others. */
  async #checkAlive(): Promise<void> {
    if (this.#checking || this.ended.aborted) return;
    this.#checking = true;
    try {
      await (this.#isModern() ? this.#client.discover() : this.#client.ping());
    } catch (error) {
      const answered =
        error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 429);
      if (!answered) this.abandon(error);
    } finally {
      this.#checking = false;
    }
  }

  /** From 2026-07-28 changes are announced only on a stream that we ask for, and keep open. */
  async #subscribe(): Promise<void> {
    if (!this.#isModern() || !this.#client.getServerCapabilities()?.tools?.listChanged) return;
    while (!this.ended.aborted) {
      const subscription = await this.#client.listen({ toolsListChanged: true }).catch(() => {});
      if (subscription) this.onStale();
      await subscription?.closed;
      const wait = subscription ? this.#timing.firstRetry * 20 : this.#timing.longestRetry;
      await pause(wait, this.ended);
    }
  }

  #isModern(): boolean {
    return this.#client.getProtocolEra() === "modern";
  }
}
