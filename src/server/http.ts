import type { RequestListener } from "node:http";
import Koa from "koa";
import type { ConsoleServices } from "../console/kit/visit.ts";
import { consoleRoutes } from "./console-routes.ts";
import { emailRoutes } from "./email-routes.ts";
import { fileRoutes } from "./file-routes.ts";
import { guardHostAndOrigin } from "./host-guard.ts";
import { answerErrors, HttpError, plainErrorBody } from "./http-error.ts";
import { type McpServices, mcpRoutes } from "./mcp-routes.ts";
import { type OAuthRouteServices, oauthRoutes } from "./oauth-routes.ts";
import { observeRequests } from "./observe.ts";
import { type OperatorServices, operatorRoutes } from "./operator-routes.ts";
import { portalRoutes } from "./portal-routes.ts";
import { webhookRoutes } from "./webhook-routes.ts";

export interface HttpServices
  extends McpServices,
    OAuthRouteServices,
    ConsoleServices,
    OperatorServices {}

export function createRequestListener(services: HttpServices): RequestListener {
  const koa = new Koa({ proxy: services.settings.trustProxy });
  // Only sockets that broke mid-answer get here: `answerErrors` takes the rest.
  koa.on("error", (error) => services.log.debug({ err: error }, "connection failed"));

  koa.use(observeRequests(services.log, services.metrics));
  koa.use(answerErrors(plainErrorBody, services.log));
  // These come first, because load balancers and Prometheus send any Host.
  koa.use(operatorRoutes(services).routes());
  // A form on any site may post to a webhook, whose secret URL is all the guard it needs.
  koa.use(webhookRoutes(services.workspace).routes());
  koa.use(guardHostAndOrigin(services.appUrl));
  koa.use(mcpRoutes(services).routes());
  koa.use(oauthRoutes(services).routes());
  koa.use(fileRoutes(services.workspace).routes());
  koa.use(emailRoutes(services.workspace).routes());
  koa.use(portalRoutes(services.workspace).routes());
  // An MCP client that was given the bare address would otherwise be sent to the sign-in page.
  koa.use((ctx, next) => (ctx.path === "/" && ctx.is("json") ? refuseUnrouted() : next()));
  koa.use(consoleRoutes(services));
  koa.use(refuseUnrouted);
  return koa.callback();
}

function refuseUnrouted(): never {
  throw new HttpError(404, "Nothing is here. MCP clients connect to /radar or /mcp.");
}
