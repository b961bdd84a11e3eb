import type { Source } from "../../../mcp/catalog.ts";
import { HOUR } from "../../../platform/clock.ts";
import { sameItems } from "../../../platform/lists.ts";
import { oncePer } from "../../../platform/memo.ts";
import type { ServerConfig } from "../../upstreams/config.ts";
import type { Health } from "../../upstreams/upstreams.ts";
import { reconnectTool } from "../reconnect.ts";
import { type PersonalServer, personalServer } from "../server.ts";
import { type Standing, standingAt, standingsOf, type Trouble, troubleWith } from "../store.ts";
import { Seat, type SeatOptions } from "./seat.ts";

/** How long the tools of a user who has gone quiet stay in memory. */
const VISITOR_LIFE = HOUR;

export interface PersonalOptions extends SeatOptions {
  /** After this long without a call, a user's connection is stopped. */
  idleAfter: number;
}

/** A user who has a working credential for at least one of the servers. */
interface Visitor {
  seats: Map<PersonalServer, Seat>;
  sources: readonly Source[];
  seenAt: number;
}

/** The personal servers of one gateway, and each user's own connections to them. */
export class PersonalServers {
  servers: readonly PersonalServer[] = [];

  readonly #gatewayId: string;
  readonly #options: PersonalOptions;
  readonly #visitors = new Map<string, Visitor>();
  readonly #closing = new Set<Promise<unknown>>();
  /** Shared by all who have connected nothing, so that they share a catalog and its index too. */
  #unconnected: readonly Source[] = [];

  /** What a user finds in place of a server's tools, by what is wrong. */
  readonly #standIns = oncePer((server: PersonalServer): Record<Trouble, Source> => {
    const source = (trouble: Trouble): Source => ({
      name: server.name,
      status: "ready",
      tools: [reconnectTool(this.#options, server, trouble)],
    });
    return {
      missing: source("missing"),
      moved: source("moved"),
      expired: source("expired"),
      revoked: source("revoked"),
    };
  });

  constructor(gatewayId: string, options: PersonalOptions) {
    this.#gatewayId = gatewayId;
    this.#options = options;
  }

  /** Takes the personal ones of these. One that is the same object as before is left alone. */
  run(configs: readonly ServerConfig[]): void {
    const servers = configs.flatMap((config) => {
      if (!config.personal) return [];
      const known = this.servers.find((server) => server.config === config);
      return (
        known ?? personalServer(this.#options.keyring, this.#gatewayId, config, config.personal)
      );
    });
    if (sameItems(servers, this.servers)) return;
    this.servers = servers;
    this.#unconnected = servers.map((server) => this.#standIns(server).missing);
    for (const seat of this.#seats())
      if (!servers.includes(seat.account.server)) this.#unseat(seat);
    this.#options.onChange();
  }

  /** One source for each server. The list stays the same object until one of them changes. */
  async sourcesFor(userId: string): Promise<readonly Source[]> {
    if (this.servers.length === 0) return this.#unconnected;
    const standings = await standingsOf(this.#options.db, userId);
    const sources = await Promise.all(
      this.servers.map((server) => this.#sourceFor(userId, server, standingAt(server, standings))),
    );
    if (sameItems(sources, this.#unconnected)) return this.#unconnected;
    const visitor = this.#visitor(userId);
    if (!sameItems(sources, visitor.sources)) visitor.sources = sources;
    return visitor.sources;
  }

  /** Every user's, for search to index. */
  sources(): Source[] {
    const theirs = [...this.#visitors.values()].flatMap(({ sources }) => sources);
    const current = this.#seats().map(({ source }) => source);
    return [...new Set([...this.#unconnected, ...theirs, ...current])];
  }

  health(): Health[] {
    return this.servers.map((server) => ({
      server: server.config,
      source: this.#standIns(server).missing,
      outage: undefined,
    }));
  }

  /** Stops the connections that are idle, and those whose credential or user is gone. */
  async sweep(): Promise<void> {
    const { now, idleAfter } = this.#options;
    const at = now();
    for (const seat of this.#seats()) {
      if (at - (seat.line.idleSince ?? at) > idleAfter) void seat.line.stop();
    }
    for (const [userId, { seats, seenAt }] of this.#visitors) {
      const isOpen = [...seats.values()].some(({ line }) => line.isOpen);
      if (!isOpen && at - seenAt > VISITOR_LIFE) this.#forget(userId);
    }
    const open = this.#seats().filter(({ line }) => line.isOpen);
    if (open.length === 0) return;
    const revisions = await this.#workingRevisions();
    for (const seat of open) if (!revisions.has(seat.account.revision)) this.#unseat(seat);
  }

  async close(): Promise<void> {
    this.run([]);
    await Promise.all(this.#closing);
  }

  async #sourceFor(
    userId: string,
    server: PersonalServer,
    standing: Standing | undefined,
  ): Promise<Source> {
    const trouble = troubleWith(server, standing);
    if (!standing || trouble) return this.#standIns(server)[trouble ?? "missing"];

    const { seats } = this.#visitor(userId);
    let seat = seats.get(server);
    if (seat?.account.revision !== standing.revision) {
      if (seat) this.#unseat(seat);
      seat = new Seat({ userId, server, revision: standing.revision }, this.#options);
      seats.set(server, seat);
    }
    await seat.catchUp(standing);
    return seat.lapsed ? this.#standIns(server)[seat.lapsed.lapse ?? "missing"] : seat.source;
  }

  #visitor(userId: string): Visitor {
    const visitor = this.#visitors.get(userId) ?? { seats: new Map(), sources: [], seenAt: 0 };
    visitor.seenAt = this.#options.now();
    this.#visitors.set(userId, visitor);
    return visitor;
  }

  #seats(): Seat[] {
    return [...this.#visitors.values()].flatMap(({ seats }) => [...seats.values()]);
  }

  #unseat(seat: Seat): void {
    const { userId, server } = seat.account;
    const seats = this.#visitors.get(userId)?.seats;
    if (seats?.get(server) === seat) seats.delete(server);
    const closing = seat.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  #forget(userId: string): void {
    for (const seat of this.#visitors.get(userId)?.seats.values() ?? []) this.#unseat(seat);
    this.#visitors.delete(userId);
  }

  async #workingRevisions(): Promise<Set<string>> {
    const rows = await this.#options.db
      .selectFrom("personalCredentials")
      .innerJoin("users", "users.id", "userId")
      .select("revision")
      .where("gatewayId", "=", this.#gatewayId)
      .where("userId", "in", [...this.#visitors.keys()])
      .where("lapse", "is", null)
      .where("suspended", "=", false)
      .execute();
    return new Set(rows.map(({ revision }) => revision));
  }
}
