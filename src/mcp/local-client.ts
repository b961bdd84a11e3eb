import { EventEmitter } from "node:events";
import type {
  ClientCapabilities,
  ElicitRequestParams,
  ElicitResult,
  ListRootsResult,
} from "@modelcontextprotocol/client";

/** What a client can be asked. It is asked only for what its capabilities offer. */
export interface Askable {
  capabilities: Pick<ClientCapabilities, "roots" | "elicitation">;
  listRoots(signal: AbortSignal): Promise<ListRootsResult>;
  elicit(params: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>;
}

/**
 * The one client of a `stdio` process. Servers there serve nobody else, so their questions can be
 * put to it. Over HTTP a connection is shared, and nothing tells whom a question is for.
 */
export class LocalClient extends EventEmitter<{ arrived: [Askable]; rootsChanged: [] }> {
  /** Settles once it has said what it can do, which servers are told in their handshake. */
  readonly arrival = new Promise<Askable>((resolve) => this.once("arrived", resolve));

  constructor() {
    super();
    // Each server listens.
    this.setMaxListeners(0);
  }
}
