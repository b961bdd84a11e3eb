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
import { deniesSession, isSdkError, SessionExpired } from "./failures.ts";
import { listEveryTool, shieldToolLists } from "./listing.ts";
import { relayedResult } from "./result.ts";
import { ProcessTransport } from "./stdio/transport.ts";
import { deadline, pause } from "./timers.ts";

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
  readonly #answers = new Set<Promise<unknown>>();
  #checking = false;
  #closing: Promise<void> | undefined;

  constructor(server: ServerConfig, opening: Opening, timing: Timing) {
    this.#timing = timing;
    this.#transport =
      server.transport === "stdio"
        ? new ProcessTransport(server)
        : new StreamableHTTPClientTransport(new URL(server.url), {
            requestInit: { headers: server.headers },
            fetch: server.fetch,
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
    this.#client.onclose = () => this.#ended.abort(this.#causeOf(undefined));
    if (!(this.#transport instanceof ProcessTransport)) {
      this.#client.onerror = () => void this.#checkAlive();
    }
    void this.#subscribe();
  }

  listTools(): Promise<unknown[]> {
    return this.#explained(listEveryTool(this.#client, this.#timing.connect, this.ended));
  }

  /** `tool` is its definition as the server gave it, which may ask for arguments as headers. */
  async callTool(tool: Tool, args: Arguments, { signal, progress }: Call): Promise<ToolResult> {
    // The SDK's own cap on the total would leave the upstream working.
    const limit = deadline(this.#timing.callTotal, signal);
    const answer = this.#client.callTool(
      { name: tool.name, arguments: args },
      {
        toolDefinition: tool,
        signal: limit.signal,
        timeout: this.#timing.callSilence,
        resetTimeoutOnProgress: true,
        onprogress: progress,
      },
    );
    this.#answers.add(answer);
    try {
      return relayedResult(await answer);
    } catch (error) {
      const cause = this.#causeOf(error);
      if (cause instanceof SessionExpired) this.#ended.abort(cause);
      throw cause;
    } finally {
      this.#answers.delete(answer);
      limit.clear();
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#hangUp();
    return this.#closing;
  }

  /** Calls in flight get a moment: if the session has expired, each learns that it did not run. */
  async #hangUp(): Promise<void> {
    const transport = this.#transport;
    const inGoodOrder = !this.ended.aborted;
    this.#ended.abort();
    if (transport instanceof StreamableHTTPClientTransport) {
      const lastWords = inGoodOrder ? [transport.terminateSession()] : this.#answers;
      await Promise.race([Promise.allSettled(lastWords), sleep(SECOND, null, { ref: false })]);
    }
    await transport.close();
  }

  /** The SDK's error, or what lies behind it if the transport knows better. */
  #causeOf(error: unknown): unknown {
    const transport = this.#transport;
    if (transport instanceof ProcessTransport) return transport.ending ?? error;
    return transport.sessionId && deniesSession(error) ? new SessionExpired() : error;
  }

  /** A process that does not answer has often written why. */
  async #explained<Result>(request: Promise<Result>): Promise<Result> {
    try {
      return await request;
    } catch (error) {
      const cause = this.#causeOf(error);
      const isSilent = isSdkError(cause, SdkErrorCode.RequestTimeout);
      if (!isSilent || !(this.#transport instanceof ProcessTransport)) throw cause;
      throw this.#transport.explain("did not answer in time");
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
      if (!answered) this.#ended.abort(this.#causeOf(error));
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
      await pause(subscription ? SECOND : this.#timing.longestRetry, this.ended);
    }
  }

  #isModern(): boolean {
    return this.#client.getProtocolEra() === "modern";
  }
}
