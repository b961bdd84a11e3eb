import { codeOf, messageOf } from "./errors.ts";

/** A service that we depend on has failed. The message is for the operator. */
export class Outage extends Error {
  readonly service: "database" | "file store";

  constructor(service: Outage["service"], cause: unknown) {
    // A refused connection to a name with several addresses has a code but no message.
    super(messageOf(cause) || String(codeOf(cause)));
    this.service = service;
  }
}

/** As the system, SQLite and PostgreSQL say it. SQLite's second is for opening a database. */
const DISK_FULL = new Set<unknown>([
  "ENOSPC",
  "EDQUOT",
  "SQLITE_FULL",
  "SQLITE_IOERR_SHMSIZE",
  "53100",
]);

export function isDiskFull(error: unknown): boolean {
  return DISK_FULL.has(codeOf(error));
}

/** What to tell a caller about a failure that is no fault of theirs or of our code, and will pass. */
export function outageNotice(error: unknown): string | undefined {
  if (error instanceof Outage) return `The ${error.service} is unavailable: try again shortly`;
  if (!isDiskFull(error)) return undefined;
  return "The server's disk is full, so nothing was saved: try again once its operator has made room";
}
