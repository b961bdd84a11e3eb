import dns from "node:dns/promises";
import { pruneOAuthRecords } from "./accounts/oauth/grants.ts";
import { lazyOAuthServer } from "./accounts/oauth/lazy.ts";
import { createDiscovery } from "./discovery/create.ts";
import { radarDoor } from "./discovery/door.ts";
import { eraseMemories } from "./discovery/memory/redis-store.ts";
import type { Discovery } from "./discovery/visit.ts";
import { AuditLog } from "./gateway/activity/audit-log.ts";
import { pruningJob } from "./gateway/jobs.ts";
import { LiveGateways } from "./gateway/live/live-gateways.ts";
import { ProcessCap } from "./gateway/personal/live/process-cap.ts";
import type { ServerConfig, Timing } from "./gateway/upstreams/config.ts";
import { createDispatcher } from "./mcp/dispatcher.ts";
import { fullDoor } from "./mcp/door.ts";
import { ListWatchers } from "./mcp/list-watchers.ts";
import type { LocalClient } from "./mcp/local-client.ts";
import { type Clock, MINUTE } from "./platform/clock.ts";
import { Closers } from "./platform/closers.ts";
import { Refusal } from "./platform/errors.ts";
import { GuardedFetch } from "./platform/guarded-fetch.ts";
import type { Keyring } from "./platform/keyring.ts";
import type { Log } from "./platform/log.ts";
import { createMailer } from "./platform/mailer.ts";
import { createRateLimits } from "./platform/rate-limit.ts";
import { connectRedis, type Redis } from "./platform/redis.ts";
import { DEFAULT_PORT, type Settings } from "./platform/settings.ts";
import { createRequestListener, type HttpServices } from "./server/http.ts";
import { type Binding, type Listener, listen } from "./server/listen.ts";
import type { Metrics } from "./server/metrics.ts";
import type { Db } from "./storage/database.ts";
import { openFileStore } from "./storage/files/open.ts";
import { JobQueue } from "./storage/jobs/queue.ts";
import { JobWorker } from "./storage/jobs/worker.ts";
import { openSharedKeyring } from "./storage/key-check.ts";
import { openDatabase } from "./storage/open.ts";
import { agentOfSession } from "./workspace/agents/sessions/service.ts";
import { architectureRules } from "./workspace/architecture/rules.ts";
import type { InboundEmail, Workspace } from "./workspace/context.ts";
import { followRequests } from "./workspace/helpdesk/listener.ts";
import { JOBS } from "./workspace/jobs.ts";
import { notify } from "./workspace/notifications/listener.ts";
import { rearmReminders } from "./workspace/reminders/arming.ts";
import { tellSubscribers } from "./workspace/subscriptions/listener.ts";
import { workspaceSource } from "./workspace/tools.ts";

export interface AppOptions {
  settings: Settings;
  log: Log;
  /** Where to serve HTTP. Without it, the app is reached only through `openDoor`. */
  binding?: Binding;
  /** False leaves the built-in tools out. */
  builtin?: boolean;
  /** Upstream servers that join the default gateway, for this process only. */
  servers?: readonly ServerConfig[];
  /** False starts none of the servers that are stored. */
  storedServers?: boolean;
  /** The id of the one gateway whose servers to start. Without it, every gateway's are. */
  gateway?: string;
  /** The only client, if there is one, to which upstream servers' questions are relayed. */
  client?: LocalClient;
  upstreamTiming?: Partial<Timing>;
  /** Whether this process runs background jobs as they come due. */
  background?: boolean;
  /** The number of tools from which search uses its neighbour graph. */
  graphFrom?: number;
  now?: Clock;
  resolveTxt?: InboundEmail["resolveTxt"];
}

export interface App extends HttpServices {
  discovery: Discovery;
  gateways: LiveGateways;
  /** Where HTTP is served, if it is. `appUrl` is the address in links, which may be a proxy's. */
  localUrl: string | undefined;
  /**
   * Loads the model, which otherwise waits for the first search. Resolves once it has loaded or
   * failed, each upstream has been tried, and their tools are indexed.
   */
  warmUp(): Promise<void>;
  /** Runs the background jobs that are due, and waits for them. */
  runJobs(): Promise<void>;
  close(): Promise<void>;
}

/** What must be opened, and may fail, before anything is wired. */
interface Resources {
  db: Db;
  redis: Redis | undefined;
  keyring: Keyring;
  listener: Listener | undefined;
  /** Loaded only if metrics are on. */
  Metrics?: typeof Metrics;
}

/** The one place that wires everything, for the commands and the tests alike. */
export async function startApp(options: AppOptions): Promise<App> {
  const { settings, log, binding } = options;
  const closers = new Closers();
  try {
    const db = await openDatabase(settings, log);
    closers.add(() => db.destroy());
    const redis = settings.redisUrl ? await connectRedis(settings.redisUrl, log) : undefined;
    closers.add(() => redis?.disconnect());
    const keyring = await openSharedKeyring(db, settings);
    const metrics = settings.metricsToken ? await import("./server/metrics.ts") : undefined;
    const listener = binding && (await listen(binding));

    // Wiring never awaits, so no request can arrive before there is something to answer it.
    const app = wire(options, { db, redis, keyring, listener, ...metrics }, closers);
    listener?.server.on("request", createRequestListener(app));
    closers.add(() => listener?.close());
    closers.add(() => app.watchers.close());
    return app;
  } catch (error) {
    await closers.closeAll();
    throw error;
  }
}

function wire(options: AppOptions, resources: Resources, closers: Closers): App {
  const { db, redis, keyring, listener } = resources;
  const { settings, log, now = Date.now, resolveTxt = dns.resolveTxt } = options;
  const served = settings.publicUrl ?? listener?.url;
  const appUrl = served ?? `http://127.0.0.1:${DEFAULT_PORT}`;
  const servedUrl = (): string => served ?? refuseUnserved();
  const rateLimit = createRateLimits(redis);

  const workspace: Workspace = {
    db,
    now,
    log,
    appUrl,
    servedUrl,
    keyring,
    rateLimit,
    jobs: new JobQueue(now),
    files: openFileStore(settings),
    inboundEmail: settings.inboundEmail && { ...settings.inboundEmail, resolveTxt },
    web: new GuardedFetch(settings.privateHosts),
    sendMail: settings.mail && createMailer(settings.mail),
    templateRules: { architecture: architectureRules },
    listeners: [notify, rearmReminders, tellSubscribers, followRequests],
    agentOfSession,
    eraseToolMemory: async (userId) => redis && eraseMemories(redis, userId),
  };
  const worker = new JobWorker(workspace, [
    ...JOBS,
    pruneOAuthRecords,
    pruningJob(settings.auditDays),
  ]);
  if (options.background) worker.start();
  closers.add(() => worker.close());
  const builtin = options.builtin === false ? undefined : workspaceSource(workspace);

  const audit = new AuditLog({ db, now, log });
  closers.add(() => audit.close());
  const gateways = new LiveGateways({
    db,
    now,
    log,
    keyring,
    builtin,
    only: options.gateway,
    fileServers: options.servers ?? [],
    storedServers: options.storedServers ?? true,
    ownUrls: listener ? [listener.url, appUrl] : [],
    timing: options.upstreamTiming,
    personal: {
      cap: new ProcessCap(settings.personalProcesses),
      idleAfter: settings.personalIdleMinutes * MINUTE,
      privateHosts: settings.privateHosts,
      servedUrl,
    },
    client: options.client,
  });
  closers.add(() => gateways.close());

  const dispatch = createDispatcher(log);
  const discovery = createDiscovery({
    ...resources,
    log,
    now,
    dispatch,
    model: settings.model,
    sources: () => [...(builtin ? [builtin] : []), ...gateways.sources()],
    graphFrom: options.graphFrom,
  });
  const { engine } = discovery;
  closers.add(() => engine.close());
  closers.add(() => discovery.usage.close());
  gateways.onChange(() => engine.catchUp());
  const watchers = new ListWatchers();
  gateways.onChange(() => watchers.check());
  const upstreams = () => gateways.sharedSources();
  const hasModel = () => engine.hasModel;
  const metrics =
    resources.Metrics && new resources.Metrics({ db, redis, now, upstreams, hasModel });

  return {
    settings,
    db,
    now,
    log,
    appUrl,
    localUrl: listener?.url,
    workspace,
    discovery,
    gateways,
    oauth: lazyOAuthServer(workspace),
    watchers,
    metrics,
    tokenRate: rateLimit({ name: "token", uses: settings.rateLimit, perSeconds: 60 }),
    async openDoor(name, gateway, actor, budget, callLog = log) {
      const catalog = await gateways.catalogOf(gateway, actor.user.id);
      const logged = createDispatcher(callLog);
      const timed = metrics?.around(logged, { gateway: gateway.id, door: name }) ?? logged;
      const audited = audit.around(timed, catalog, { gatewayId: gateway.id, door: name });
      return name === "mcp"
        ? fullDoor(catalog, actor, audited)
        : radarDoor({ ...discovery, dispatch: audited, actor, gateway, catalog, budget });
    },
    ...readiness(() => engine.warmUp(gateways.tried)),
    runJobs: () => worker.drain(),
    close: () => closers.closeAll(),
  };
}

function refuseUnserved(): never {
  throw new Refusal(
    'That needs a web address, and none is served: run "radar-mcp serve" on the same data, and set RADAR_PUBLIC_URL here to its address.',
  );
}

/** Warms up once, for whoever asks first: a command, or a probe of `/ready`. */
function readiness(prepare: () => Promise<void>): Pick<App, "warmUp" | "isReady"> {
  let warming: Promise<void> | undefined;
  let ready = false;
  const warmUp = (): Promise<void> => {
    warming ??= prepare().then(() => {
      ready = true;
    });
    return warming;
  };
  return {
    warmUp,
    isReady() {
      void warmUp();
      return ready;
    },
  };
}
