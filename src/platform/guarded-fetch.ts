import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import type { Headers, Response } from "undici";
import { SECOND } from "./clock.ts";
import { codeOf, Refusal } from "./errors.ts";
import { PRODUCT } from "./package.ts";
import { isPublicAddress } from "./public-address.ts";

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** Why a request got no usable answer. It never quotes the URL, which may hold a secret. */
export class FetchFailure extends Refusal {}

export interface GuardedRequest {
  method?: "GET" | "POST";
  headers?: Record<string, string>;
  body?: string;
  /** In milliseconds, for all of it: names, redirects and the body. */
  timeout: number;
  /** After decompression. Without it, the body is not read. */
  maxBytes?: number;
  /** Without it, a redirect is an answer like any other. */
  maxRedirects?: number;
  signal?: AbortSignal;
}

export interface GuardedResponse {
  status: number;
  headers: Headers;
  body: Buffer;
  /** After any redirects. */
  url: string;
}

/** Requests to addresses that users gave, which must not reach the network that we stand in. */
export class GuardedFetch {
  readonly #allowed: ReadonlySet<string>;

  /** `privateHosts` are reached wherever they resolve to. Spelt as in `URL.hostname`. */
  constructor(privateHosts: readonly string[]) {
    this.#allowed = new Set(privateHosts);
  }

  /** Whether the operator has named this URL's host. */
  allowsPrivate({ hostname }: URL): boolean {
    return this.#allowed.has(hostname);
  }

  /** For a URL about to be saved. A name that does not resolve passes: each request checks again. */
  async check(url: string): Promise<void> {
    await this.#resolve(webUrl(url)).catch((error) => {
      if (error instanceof FetchFailure) throw error;
    });
  }

  /** Answers any status. Throws a `FetchFailure`, or the reason of `signal` if that aborted. */
  async fetch(url: string, request: GuardedRequest): Promise<GuardedResponse> {
    const { timeout, signal: outer } = request;
    const deadline = AbortSignal.timeout(timeout);
    const signal = AbortSignal.any(outer ? [deadline, outer] : [deadline]);
    try {
      return await this.#follow(webUrl(url), { ...request, signal });
    } catch (error) {
      outer?.throwIfAborted();
      if (deadline.aborted) throw new FetchFailure(`No answer within ${timeout / SECOND} seconds.`);
      throw asFailure(error);
    }
  }

  async #follow(url: URL, request: GuardedRequest): Promise<GuardedResponse> {
    const { maxRedirects } = request;
    const response = await this.#send(url, request);
    const location =
      REDIRECT_STATUSES.includes(response.status) && response.headers.get("location");
    if (!location || maxRedirects === undefined) return response;
    if (maxRedirects === 0) throw new FetchFailure("The address redirects too many times.");
    return this.#follow(webUrl(location, url), { ...request, maxRedirects: maxRedirects - 1 });
  }

  async #send(url: URL, request: GuardedRequest): Promise<GuardedResponse> {
    const { method, body, signal, maxBytes } = request;
    const addresses = await this.#resolve(url);
    const { Agent, fetch } = await import("undici");
    const dispatcher = new Agent({ connect: { lookup: answerWith(addresses) } });
    const headers = { "User-Agent": `${PRODUCT.name}/${PRODUCT.version}`, ...request.headers };
    try {
      const options = { method, headers, body, signal, dispatcher };
      const response = await fetch(url, { ...options, redirect: "manual" });
      const bytes = maxBytes === undefined ? Buffer.alloc(0) : await readUpTo(maxBytes, response);
      return { status: response.status, headers: response.headers, body: bytes, url: url.href };
    } finally {
      await dispatcher.destroy();
    }
  }

  /** An IP address resolves to itself, so it is checked like a name. */
  async #resolve({ hostname }: URL): Promise<LookupAddress[]> {
    const addresses = await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true });
    const isPublic = addresses.every(({ address }) => isPublicAddress(address));
    if (isPublic || this.#allowed.has(hostname)) return addresses;
    throw new FetchFailure(
      "That address is not public: the operator can allow its host in RADAR_ALLOW_PRIVATE_HOSTS.",
    );
  }
}

function webUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new FetchFailure("The address must be an http or https URL without a name or password.");
}

/** Connects to the addresses that were checked: asked again, DNS might answer with others. */
function answerWith(addresses: LookupAddress[]): LookupFunction {
  return (_hostname, { all }, callback) => {
    const [first] = addresses;
    if (all || !first) callback(null, addresses);
    else callback(null, first.address, first.family);
  };
}

async function readUpTo(limit: number, { body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > limit) {
      throw new FetchFailure(`The answer is over ${limit.toLocaleString("en")} bytes.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Only the code, such as ECONNREFUSED or CERT_HAS_EXPIRED: messages name the host. */
function asFailure(error: unknown): FetchFailure {
  if (error instanceof FetchFailure) return error;
  const code = codeOf(error) ?? (error instanceof Error ? codeOf(error.cause) : undefined);
  return new FetchFailure(code ? `The request failed (${code}).` : "The request failed.");
}
