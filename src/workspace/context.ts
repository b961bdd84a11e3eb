import type { Actor } from "../accounts/actor.ts";
import type { Clock } from "../platform/clock.ts";
import type { Db } from "../storage/database.ts";

/** What the workspace's services are built on. */
export interface Workspace {
  db: Db;
  now: Clock;
  /** The address in links, without a trailing slash. */
  appUrl: string;
}

/** The first argument of every service: the workspace, and who is acting on it. */
export interface Context extends Workspace {
  actor: Actor;
}
