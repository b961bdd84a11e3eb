import type { Actor } from "../accounts/actor.ts";
import type { Clock } from "../platform/clock.ts";
import type { GuardedFetch } from "../platform/guarded-fetch.ts";
import type { Keyring } from "../platform/keyring.ts";
import type { Log } from "../platform/log.ts";
import type { SendMail } from "../platform/mailer.ts";
import type { Rate, RateLimit } from "../platform/rate-limit.ts";
import type { InboundEmailSettings } from "../platform/settings.ts";
import { type Db, type Tx, write } from "../storage/database.ts";
import type { FileStore } from "../storage/files/store.ts";
import type { JobKind } from "../storage/jobs/kind.ts";
import type { JobQueue } from "../storage/jobs/queue.ts";
import type { Listener } from "./events.ts";
import type { RulesByTemplate } from "./template-rules.ts";

/** What the workspace's services are built on. */
export interface Workspace {
  db: Db;
  now: Clock;
  /** The address in links, without a trailing slash. */
  appUrl: string;
  /** `appUrl`, for a URL to fetch or post to. Refuses if no server is known to answer there. */
  servedUrl(): string;
  templateRules: RulesByTemplate;
  listeners: readonly Listener[];
  /** The id of a session's agent. Refuses a session that the actor cannot use. */
  agentOfSession(context: Context, session: string): Promise<string>;
  /** Erases what Redis holds of the tools that this person used. */
  eraseToolMemory(userId: string): Promise<void>;
  log: Log;
  jobs: JobQueue;
  files: FileStore;
  /** Undefined while capture from a relay is off. */
  inboundEmail: InboundEmail | undefined;
  keyring: Keyring;
  /** For every request to an address that a user gave. */
  web: GuardedFetch;
  /** Undefined unless a mail server is configured. */
  sendMail: SendMail | undefined;
  rateLimit(rate: Rate): RateLimit;
}

export interface InboundEmail extends InboundEmailSettings {
  /** Looks up senders' DKIM keys. */
  resolveTxt(name: string): Promise<string[][]>;
}

/** A kind of background job. It runs once it is listed in `jobs.ts`. */
export type WorkspaceJob<Payload = null> = JobKind<Workspace, Payload>;

/** The first argument of every service: the workspace, and who is acting on it. */
export interface Context extends Workspace {
  actor: Actor;
}

/** For what a visitor without an account may read too. */
export interface Onlooker extends Workspace {
  actor: Actor | undefined;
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
