import { Router, type RouterContext } from "@koa/router";
import type { Middleware } from "koa";
import type { Actor, Connection } from "../accounts/actor.ts";
import { mcpBarrier } from "../accounts/users.ts";
import { parseBudget } from "../discovery/budget/budget.ts";
import { DEFAULT_GATEWAY, findGateway, type Gateway } from "../gateway/gateways.ts";
import { answerPost } from "../mcp/adapters/http.ts";
import { MESSAGE_LIMIT } from "../mcp/adapters/server.ts";
import type { Door, DoorName } from "../mcp/door.ts";
import type { ListWatchers } from "../mcp/list-watchers.ts";
import type { Clock } from "../platform/clock.ts";
import { type Log, requestLog } from "../platform/log.ts";
import type { RateLimit } from "../platform/rate-limit.ts";
import type { Settings } from "../platform/settings.ts";
import type { Db } from "../storage/database.ts";
import { bearerOf } from "./bearer.ts";
import { readJson, UnparseableBody } from "./body.ts";
import { answerErrors, type ErrorBody, HttpError } from "./http-error.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const SERVER_ERROR = -32000;

export interface McpServices {
  settings: Settings;
  db: Db;
  now: Clock;
  log: Log;
  appUrl: string;
  tokenRate: RateLimit;
  watchers: ListWatchers;
  openDoor(
    name: DoorName,
    gateway: Gateway,
    actor: Actor,
    budget?: number,
    log?: Log,
  ): Promise<Door>;
}

const jsonRpcErrorBody: ErrorBody = (error) => {
  const otherCode = error.status === 400 ? INVALID_REQUEST : SERVER_ERROR;
  const code = error instanceof UnparseableBody ? PARSE_ERROR : otherCode;
  return { jsonrpc: "2.0", id: null, error: { code, message: error.message } };
};

export function mcpRoutes(services: McpServices): Router {
  const router = new Router();
  const answerAsJsonRpc: Middleware = answerErrors(jsonRpcErrorBody, services.log);
  for (const door of ["mcp", "radar"] as const) {
    router.all([`/${door}`, `/gateway/:gatewayId/${door}`], answerAsJsonRpc, (ctx) =>
      serveDoor(ctx, door, services),
    );
  }
  return router;
}

async function serveDoor(ctx: RouterContext, name: DoorName, services: McpServices): Promise<void> {
  if (!services.settings.mcpEnabled)
    throw new HttpError(404, "MCP is switched off on this server.");
  if (ctx.method !== "POST") {
    throw new HttpError(405, "This endpoint is stateless and takes only POST.", { Allow: "POST" });
  }
  const actor = await authenticate(ctx, services);
  await countRequest(actor.connection, services);
  const { gatewayId } = ctx.params;
  const gateway = await gatewayBehind(name, gatewayId, actor, services);
  const body = await readJson(ctx, MESSAGE_LIMIT);

  const log = requestLog(services.log, ctx);
  const budget = budgetIn(ctx, name);
  const door = await services.openDoor(name, gateway, actor, budget, log);
  async function reopenDoor(): Promise<Door> {
    const actor = await authenticate(ctx, services);
    const gateway = await gatewayBehind(name, gatewayId, actor, services);
    return services.openDoor(name, gateway, actor, budget, log);
  }
  const { watchers } = services;
  const caller = { userId: actor.user.id, door, reopenDoor, watchers, log };
  await answerPost({ request: ctx.req, response: ctx.res, body }, caller);
  ctx.respond = false;
}

function budgetIn({ query: { budget } }: RouterContext, door: DoorName): number | undefined {
  if (budget === undefined) return undefined;
  if (door === "mcp") throw new HttpError(400, "A budget applies only to /radar.");
  return parseBudget(String(budget));
}

async function authenticate(
  ctx: RouterContext,
  services: McpServices,
): Promise<Actor & { connection: Connection }> {
  const actor = await bearerOf(ctx, services);
  const barrier = mcpBarrier(actor.user);
  if (barrier) throw new HttpError(403, barrier);
  return actor;
}

async function countRequest({ id }: Connection, { tokenRate }: McpServices): Promise<void> {
  const wait = await tokenRate(id);
  if (wait > 0) {
    throw new HttpError(429, `This token is over its rate limit: try again in ${wait} seconds.`, {
      "Retry-After": String(wait),
    });
  }
}

async function gatewayBehind(
  door: DoorName,
  id: string | undefined,
  { user }: Actor,
  { db, appUrl }: McpServices,
): Promise<Gateway> {
  const gateway = await findGateway(db, id ?? DEFAULT_GATEWAY, user);
  if (!gateway) throw new HttpError(404, "No gateway has that id.");
  if (door === "radar" && !gateway.radar) {
    const fullUrl = id ? `${appUrl}/gateway/${id}/mcp` : `${appUrl}/mcp`;
    throw new HttpError(404, `Radar is off for this gateway: connect to ${fullUrl} instead.`);
  }
  return gateway;
}
