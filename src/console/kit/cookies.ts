import { endSession, SESSION_LIFE, startSession } from "../../accounts/sessions.ts";
import type { User } from "../../accounts/users.ts";
import { MINUTE } from "../../platform/clock.ts";
import { newSecret } from "../../platform/secrets.ts";
import type { Flash } from "./define.ts";
import type { PublicVisit } from "./visit.ts";

type Browser = Pick<PublicVisit, "http" | "appUrl">;
type Cookie = "session" | "visitor" | "flash";

const isSecure = (appUrl: string): boolean => new URL(appUrl).protocol === "https:";

/** The prefix stops a neighbouring subdomain from planting the cookie. */
export function cookieName(appUrl: string, cookie: Cookie): string {
  return `${isSecure(appUrl) ? "__Host-" : ""}radar_${cookie}`;
}

export function readCookie({ http, appUrl }: Browser, cookie: Cookie): string | undefined {
  return http.cookies.get(cookieName(appUrl, cookie));
}

function setCookie(
  { http, appUrl }: Browser,
  cookie: Cookie,
  value: string | null,
  maxAge?: number,
): void {
  // TLS may end at a proxy, so the public address decides and not the socket.
  http.cookies.secure = isSecure(appUrl);
  http.cookies.set(cookieName(appUrl, cookie), value, { httpOnly: true, sameSite: "lax", maxAge });
}

export async function signIn(visit: PublicVisit, user: User): Promise<void> {
  if (visit.session) await endSession(visit.db, visit.session);
  setCookie(visit, "session", await startSession(visit, user), SESSION_LIFE);
}

export async function signOut(visit: PublicVisit): Promise<void> {
  if (visit.session) await endSession(visit.db, visit.session);
  setCookie(visit, "session", null);
}

/** What this browser's forms carry, and another site cannot know. */
export function formToken(visit: PublicVisit): string {
  let holder = visit.session?.secret ?? readCookie(visit, "visitor");
  if (!holder) {
    holder = newSecret("");
    setCookie(visit, "visitor", holder);
  }
  return visit.keyring.sign("console form", holder);
}

/** Browsers drop a cookie past 4 kB, and proxies refuse a long header. */
const LONGEST_MESSAGE = 400;

export function leaveFlash(visit: PublicVisit, { message, secret }: Flash): void {
  if (!message && !secret) return;
  const flash = JSON.stringify({ message: message?.slice(0, LONGEST_MESSAGE), secret });
  setCookie(visit, "flash", visit.keyring.encrypt("console flash", flash), MINUTE);
}

export function takeFlash(visit: PublicVisit): Flash | undefined {
  const sealed = readCookie(visit, "flash");
  if (!sealed) return undefined;
  setCookie(visit, "flash", null);
  try {
    return JSON.parse(visit.keyring.decrypt("console flash", sealed));
  } catch {
    // Another installation on this host left it: cookies ignore the port.
    return undefined;
  }
}
