import { createCatalogs } from "./gateway/catalogs.ts";
import type { ServerConfig, Timing } from "./gateway/upstreams/config.ts";
import { startUpstreams } from "./gateway/upstreams/upstreams.ts";
import { createDispatcher } from "./mcp/dispatcher.ts";
import { fullDoor } from "./mcp/door.ts";
import type { Clock } from "./platform/clock.ts";
import type { Log } from "./platform/log.ts";
import { createRateLimit } from "./platform/rate-limit.ts";
import { connectRedis, type Redis } from "./platform/redis.ts";
import { DEFAULT_PORT, type Settings } from "./platform/settings.ts";
import { createRequestListener, type HttpServices } from "./server/http.ts";
import { type Binding, listen } from "./server/listen.ts";
import type { Db } from "./storage/database.ts";
import { openDatabase } from "./storage/open.ts";
import type { Workspace } from "./workspace/context.ts";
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
  upstreamTiming?: Partial<Timing>;
  now?: Clock;
}

export interface App extends HttpServices {
  workspace: Workspace;
  /** Where HTTP is served, if it is. `appUrl` is the address in links, which may be a proxy's. */
  localUrl: string | undefined;
  close(): Promise<void>;
}

/** The one place that wires everything, for the commands and the tests alike. */
export async function startApp(options: AppOptions): Promise<App> {
  const { settings, log, binding, builtin = true, now = Date.now } = options;
  const closers: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (const closeOne of closers.splice(0).reverse()) await closeOne();
  }

  try {
    const db: Db = await openDatabase(settings, log);
    closers.push(() => db.destroy());
    const redis: Redis | undefined = settings.redisUrl
      ? await connectRedis(settings.redisUrl, log)
      : undefined;
    closers.push(() => redis?.disconnect());

    // Nothing below awaits, so no request can arrive before its listener is attached.
    const listener = binding && (await listen(binding));
    const appUrl = settings.publicUrl ?? listener?.url ?? `http://127.0.0.1:${DEFAULT_PORT}`;

    const upstreams = startUpstreams(options.servers ?? [], {
      log,
      ownUrls: listener ? [listener.url, appUrl] : [],
      timing: options.upstreamTiming,
    });
    closers.push(upstreams.close);
    let upstreamsTried = false;
    void upstreams.tried.then(() => {
      upstreamsTried = true;
    });

    const workspace: Workspace = { db, now, appUrl, listeners: [] };
    const catalogOf = createCatalogs({
      builtin: builtin ? workspaceSource(workspace) : undefined,
      upstreams: upstreams.sources,
    });
    const dispatch = createDispatcher(log);

    const app: App = {
      settings,
      db,
      log,
      appUrl,
      localUrl: listener?.url,
      workspace,
      tokenRate: createRateLimit(redis, {
        name: "token",
        uses: settings.rateLimit,
        perSeconds: 60,
      }),
      openDoor: (_name, gateway, actor) => fullDoor(catalogOf(gateway), actor, dispatch),
      isReady: () => upstreamsTried,
      close,
    };
    listener?.server.on("request", createRequestListener(app));
    closers.push(() => listener?.close());
    return app;
  } catch (error) {
    await close();
    throw error;
  }
}
