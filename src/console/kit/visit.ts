import type { RouterContext } from "@koa/router";
import type { Actor } from "../../accounts/actor.ts";
import type { LoadOAuthServer } from "../../accounts/oauth/lazy.ts";
import type { Session } from "../../accounts/sessions.ts";
import type { Gateway } from "../../gateway/gateways.ts";
import type { LiveGateways } from "../../gateway/live/live-gateways.ts";
import type { Door, DoorName } from "../../mcp/door.ts";
import type { Log } from "../../platform/log.ts";
import type { RateLimit } from "../../platform/rate-limit.ts";
import type { Settings } from "../../platform/settings.ts";
import type { Workspace } from "../../workspace/context.ts";

/** What pages may use beyond the workspace. */
export interface ConsoleServices {
  settings: Settings;
  workspace: Workspace;
  gateways: LiveGateways;
  tokenRate: RateLimit;
  oauth: LoadOAuthServer;
  openDoor(
    name: DoorName,
    gateway: Gateway,
    actor: Actor,
    budget?: number,
    log?: Log,
  ): Promise<Door>;
}

/** A request for a page that anyone may open. */
export interface PublicVisit extends Workspace {
  actor: Actor | undefined;
  session: Session | undefined;
  app: ConsoleServices;
  query: URLSearchParams;
  /** The path and query of this page. */
  here: string;
  /** A `:parameter` of the path. */
  param(name: string): string;
  /** A `:parameter` that is a UUID. Anything else is a page that does not exist. */
  id(name?: string): string;
  /** Lets this page's forms end in a redirect to another site, which browsers otherwise block. */
  allowFormRedirect(): void;
  http: RouterContext;
}

/** A signed-in person's request. Any service takes it as its context. */
export interface Visit extends PublicVisit {
  actor: Actor;
  session: Session;
}

/** A parameter of the address, unless it is blank. */
export function asked({ query }: PublicVisit, name: string): string | undefined {
  return query.get(name)?.trim() || undefined;
}

/** Thrown by `load` to send the browser elsewhere. */
export class Redirect extends Error {
  readonly to: string;

  constructor(to: string) {
    super(`Redirect to ${to}`);
    this.to = to;
  }
}
