import type { Actor } from "../accounts/actor.ts";
import type { Clock } from "../platform/clock.ts";
import { type Db, type Tx, write } from "../storage/database.ts";
import type { Listener } from "./events.ts";

/** What the workspace's services are built on. */
export interface Workspace {
  db: Db;
  now: Clock;
  /** The address in links, without a trailing slash. */
  appUrl: string;
  /** `appUrl`, for a URL to fetch or post to. Refuses if no server is known to answer there. */
  servedUrl(): string;
  listeners: readonly Listener[];
}

/** The first argument of every service: the workspace, and who is acting on it. */
export interface Context extends Workspace {
  actor: Actor;
}

/** A context inside a transaction. Its clock stands still, so that one change has one time. */
export interface Change extends Context {
  db: Tx;
}

/** Runs `work` as one `write`, whose rules it must keep. */
export function transact<Result>(
  context: Context,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  return write(context.db, (tx) => {
    const time = context.now();
    return work({ ...context, db: tx, now: () => time });
  });
}
