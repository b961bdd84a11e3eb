import { Router, type RouterContext } from "@koa/router";
import type { Middleware } from "koa";
import { answerMissing, answerVisit } from "../console/kit/answer.tsx";
import { ASSETS } from "../console/kit/assets.ts";
import type { ConsoleServices } from "../console/kit/visit.ts";
import { PAGES } from "../console/pages.ts";
import { readBody } from "./body.ts";

export function consoleRoutes(app: ConsoleServices): Middleware {
  const site = { app, pages: PAGES, readBody };
  const router = new Router();
  for (const { path, type, body } of Object.values(ASSETS)) {
    router.get(path, (ctx) => {
      ctx.set("Cache-Control", "public, max-age=31536000, immutable");
      ctx.type = type;
      ctx.body = body;
    });
  }
  // So that /radars/new comes before /radars/:id, in whatever order they are listed.
  const parameters = (path: string): number => path.split(":").length;
  for (const page of PAGES.toSorted((a, b) => parameters(a.path) - parameters(b.path))) {
    router.register(page.path, ["GET", "POST"], (ctx) => answerVisit(site, page, ctx));
  }

  const route = router.routes();
  return (ctx, next) => {
    const http = ctx as RouterContext;
    const isBrowser = ctx.get("Accept").includes("text/html");
    return route(http, isBrowser ? () => answerMissing(site, http) : next);
  };
}
