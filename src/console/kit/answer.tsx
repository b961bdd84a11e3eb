import type { RouterContext } from "@koa/router";
import type { ComponentChildren } from "preact";
import { renderToString } from "preact-render-to-string";
import { z } from "zod";
import { personActor } from "../../accounts/actor.ts";
import { findSession } from "../../accounts/sessions.ts";
import { Refusal } from "../../platform/errors.ts";
import { countUnseen } from "../../workspace/notifications/tray.ts";
import { ErrorPage } from "../ui/page.tsx";
import { formToken, readCookie, takeFlash } from "./cookies.ts";
import type { ConsolePage } from "./define.ts";
import { parseForm } from "./fields.ts";
import { pageHeaders } from "./headers.ts";
import { forPeople, reportFault, submit } from "./submit.ts";
import { type Submission, type View, ViewContext } from "./view.ts";
import { type ConsoleServices, type PublicVisit, Redirect } from "./visit.ts";

const BODY_LIMIT = 2 * 1024 * 1024;
const MISSING = "Not found: no page has this address.";

interface Site {
  app: ConsoleServices;
  pages: readonly ConsolePage[];
  readBody(http: RouterContext, limit: number): Promise<Buffer>;
}

class Forbidden extends Refusal {
  readonly status = 403;
}

export async function answerVisit(
  site: Site,
  page: ConsolePage,
  http: RouterContext,
): Promise<void> {
  const visit = await openVisit(site.app, http);
  try {
    admit(page, visit);
    http.status = 200;
    let submission: Submission | undefined;
    if (http.method === "POST") {
      const body = await site.readBody(http, page.bodyLimit ?? BODY_LIMIT);
      submission = await submit(page, visit, await parseForm(body, http.get("Content-Type")));
    }
    const content = await page.show(visit);
    if (!content) return;
    const { actor } = visit;
    const unseen = actor && (await countUnseen({ ...visit, actor }));
    send(site, visit, content, { submission, unseen });
  } catch (error) {
    answerThrown(site, visit, error);
  }
}

export async function answerMissing(site: Site, http: RouterContext): Promise<void> {
  answerThrown(site, await openVisit(site.app, http), new Refusal(MISSING));
}

/** Only the cookie says who is there: a bearer token never opens a page. */
async function openVisit(app: ConsoleServices, http: RouterContext): Promise<PublicVisit> {
  const { workspace } = app;
  const secret = readCookie({ http, appUrl: workspace.appUrl }, "session");
  const session = secret ? await findSession(workspace, secret) : undefined;
  const param = (name: string): string => http.params[name] ?? "";
  http.set(pageHeaders());
  return {
    ...workspace,
    app,
    http,
    session,
    actor: session && personActor(session.user),
    query: new URLSearchParams(http.querystring),
    here: http.path + http.search,
    param,
    id(name = "id") {
      if (!z.guid().safeParse(param(name)).success) throw new Refusal(MISSING);
      return param(name).toLowerCase();
    },
    allowFormRedirect: () => http.set(pageHeaders({ formsMayLeave: true })),
  };
}

function admit({ access }: ConsolePage, { actor, here }: PublicVisit): void {
  if (here.includes("%00")) throw new Refusal(MISSING);
  if (access === "public") return;
  if (!actor) throw new Redirect(`/sign-in?${new URLSearchParams({ next: here })}`);
  if (access === "admin" && !actor.user.isAdmin) {
    throw new Forbidden("Only an administrator can open this page.");
  }
}

function answerThrown(site: Site, visit: PublicVisit, error: unknown): void {
  const { http } = visit;
  if (error instanceof Redirect) {
    http.status = 303;
    http.redirect(error.to);
    return;
  }
  const isRefusal = error instanceof Refusal;
  if (isRefusal) http.status = statusOf(error);
  const message = isRefusal ? forPeople(error) : reportFault(visit, error);
  send(site, visit, <ErrorPage status={http.status} message={message} />);
}

function statusOf(refusal: Refusal): number {
  if ("status" in refusal) return Number(refusal.status);
  return /^(Not found|No \w+ has )/.test(refusal.message) ? 404 : 400;
}

function send(
  { pages }: Site,
  visit: PublicVisit,
  content: ComponentChildren,
  state: Pick<View, "submission" | "unseen"> = {},
): void {
  const view = { ...state, visit, pages, formToken: formToken(visit), flash: takeFlash(visit) };
  const html = renderToString(<ViewContext.Provider value={view}>{content}</ViewContext.Provider>);
  visit.http.type = "html";
  visit.http.body = `<!doctype html>${html}`;
}
