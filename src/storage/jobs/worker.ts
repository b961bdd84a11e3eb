import { setMaxListeners } from "node:events";
import { type Clock, HOUR, MINUTE, SECOND } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { Db } from "../database.ts";
import type { JobKind } from "./kind.ts";
import { claim, type Job, LEASE, release, renew, seedRecurring } from "./leases.ts";
import type { JobQueue } from "./queue.ts";

const AT_ONCE = 16;
const POLL = SECOND;
/** With waits that double from a minute to an hour, that is about a day of trying. */
const MOST_FAILURES = 30;

interface Base {
  db: Db;
  now: Clock;
  log: Log;
  jobs: JobQueue;
}

/** Runs due jobs, beside the workers of any other process on the same database. */
export class JobWorker<Host extends Base> {
  readonly #host: Host;
  readonly #kinds: Map<string, JobKind<Host, unknown>>;
  /** By lease. */
  readonly #running = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  #claiming: Promise<void> = Promise.resolve();
  #woken = false;
  #seeded = false;
  #failing = false;
  #poll: NodeJS.Timeout | undefined;

  constructor(host: Host, kinds: readonly JobKind<Host, unknown>[]) {
    this.#host = host;
    const runnable = kinds.filter((kind) => kind.runsOn?.(host) ?? true);
    this.#kinds = new Map(runnable.map((kind) => [kind.name, kind]));
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Runs jobs as they come due, until `close`. */
  start(): void {
    this.#host.jobs.on("enqueued", () => this.#wake());
    this.#poll = setInterval(() => this.#wake(), POLL);
    this.#wake();
  }

  /** Resolves when nothing is due or running here, the jobs that jobs enqueued included. */
  async drain(): Promise<void> {
    this.#wake();
    // Each job that ends starts another round of claims.
    for (let round: Promise<void> | undefined; round !== this.#claiming; ) {
      round = this.#claiming;
      await round;
      await Promise.all(this.#running.values());
    }
  }

  /** Interrupts the running jobs and hands them back. */
  async close(): Promise<void> {
    clearInterval(this.#poll);
    this.#stopping.abort();
    await this.#claiming;
    await Promise.all(this.#running.values());
  }

  /** However often it is called during one round of claims, one more round follows. */
  #wake(): void {
    if (this.#woken) return;
    this.#woken = true;
    this.#claiming = this.#claiming.then(async () => {
      this.#woken = false;
      try {
        await this.#claimDue();
        this.#failing = false;
      } catch (error) {
        if (!this.#failing) this.#host.log.warn(`Background jobs wait: ${messageOf(error)}`);
        this.#failing = true;
      }
    });
  }

  async #claimDue(): Promise<void> {
    const { db, now } = this.#host;
    while (this.#running.size < AT_ONCE && !this.#stopping.signal.aborted) {
      await this.#seed();
      const job = await claim(db, [...this.#kinds.keys()], [...this.#running.keys()], now());
      if (!job) return;
      const run = this.#runLeased(job).finally(() => {
        this.#running.delete(job.lease);
        this.#wake();
      });
      this.#running.set(job.lease, run);
    }
  }

  async #seed(): Promise<void> {
    if (this.#seeded) return;
    const recurring = [...this.#kinds.values()].flatMap(({ name, every }) => (every ? [name] : []));
    await seedRecurring(this.#host.db, recurring, this.#host.now());
    this.#seeded = true;
  }

  /** If the database fails here, the lease runs out and the job runs again. */
  async #runLeased(job: Job): Promise<void> {
    const { db, now, log } = this.#host;
    const warn = (error: unknown): void =>
      log.warn(`Cannot update a ${job.kind} job: ${messageOf(error)}`);
    const renewal = setInterval(() => renew(db, job, now()).catch(warn), LEASE / 4);
    const again = await this.#run(job);
    clearInterval(renewal);
    await release(db, job, again).catch(warn);
  }

  /** Answers when the job is due again, if it is. */
  async #run(job: Job): Promise<Pick<Job, "runAt" | "failures"> | undefined> {
    const { now, log } = this.#host;
    const { signal } = this.#stopping;
    const { failures, runAt } = job;
    const kind = this.#kinds.get(job.kind);
    try {
      await kind?.run(this.#host, job.payload, { failures, signal });
    } catch (error) {
      if (signal.aborted) return { runAt, failures };
      const retry = !kind?.every && failures + 1 < MOST_FAILURES;
      log.error({ err: error }, `A ${job.kind} job failed${retry ? " and will run again" : ""}.`);
      const wait = Math.min(HOUR, MINUTE * 2 ** failures);
      if (retry) return { runAt: now() + wait, failures: failures + 1 };
    }
    return kind?.every ? { runAt: now() + kind.every, failures: 0 } : undefined;
  }
}
