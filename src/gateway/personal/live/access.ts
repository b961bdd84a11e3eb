import type { HttpServer, ServerConfig } from "../../upstreams/config.ts";
import { type Keeper, Lapsed, readCredential } from "../keeper.ts";
import { usesOAuth } from "../oauth/grant.ts";
import { Tokens } from "../oauth/tokens.ts";
import type { PersonalContext } from "../server.ts";
import { type Connected, unseal } from "../store.ts";

/** How often a request is sent before a 401 is believed. Another process's token may be stale too. */
const TRIES = 3;

/** A server's settings with one user's credential in them. */
export interface Access {
  config: ServerConfig;
  keeper?: Keeper;
}

type Values = Record<string, string>;
type OnLapsed = (lapsed: Lapsed) => Promise<void>;

/** `onLapsed` is called when a request shows that the credential no longer works. */
export async function accessFor(
  context: PersonalContext,
  account: Connected,
  onLapsed: OnLapsed,
): Promise<Access> {
  const { server } = account;
  const credential = await readCredential(context.db, account);
  if (usesOAuth(server)) {
    const tokens = new Tokens(context, { ...account, server }, credential);
    return accessThrough(tokens, server.config, onLapsed);
  }

  const { config, personal } = server;
  const values = unseal<Values>(context.keyring, "secret", account, credential.secret);
  if (config.transport === "stdio") {
    return { config: { ...config, env: { ...config.env, ...values } } };
  }
  const asked = personal.kind === "header" ? personal.headers : [];
  const headers = Object.fromEntries(
    asked.map(({ name, scheme = "" }) => [name, `${scheme} ${values[name]}`.trim()]),
  );
  const secrets = [...(config.secrets ?? []), ...Object.values(values)];
  return accessThrough({ secrets, headers: async () => headers }, config, onLapsed);
}

function accessThrough(keeper: Keeper, config: HttpServer, onLapsed: OnLapsed): Access {
  async function send(url: string | URL, init: RequestInit = {}): Promise<Response> {
    // Some servers answer 401 to every request for the stream that they need not offer.
    const isOptional = config.transport === "http" && init.method !== "POST";
    let refused: Values | undefined;
    for (let tried = 0; tried < TRIES; tried++) {
      const personal = await keeper.headers(refused);
      const headers = new Headers(init.headers);
      for (const [name, value] of Object.entries(personal)) headers.set(name, value);
      const response = await fetch(url, { ...init, headers });
      if (response.status !== 401 || isOptional) return response;
      await response.body?.cancel();
      refused = personal;
    }
    throw new Lapsed("revoked");
  }

  const watched: HttpServer["fetch"] = (url, init) =>
    send(url, init).catch(async (error) => {
      if (error instanceof Lapsed) await onLapsed(error);
      throw error;
    });
  return { keeper, config: { ...config, secrets: keeper.secrets, fetch: watched } };
}
