import { setTimeout as sleep } from "node:timers/promises";
import type { Source } from "../../mcp/catalog.ts";
import { type Log, reportFailure } from "../../platform/log.ts";
import { DEFAULT_TIMING, type ServerConfig, type Timing } from "./config.ts";
import { Upstream } from "./upstream.ts";

export interface Upstreams {
  /** In the order given. The list and each source stay the same objects until they change. */
  sources(): readonly Source[];
  /** The listener is called after each change of a source's status or tools. */
  onChange(listener: () => void): void;
  /** Settles when each server has been tried once, or has had `Timing.firstTry` to answer. */
  tried: Promise<void>;
  /** Ends every connection and child process. */
  close(): Promise<void>;
}

export interface UpstreamsOptions {
  log: Log;
  ownUrls: readonly string[];
  timing?: Partial<Timing>;
}

/** Returns at once. Each server is connected in the background, and none waits for another. */
export function startUpstreams(
  servers: readonly ServerConfig[],
  { log, ownUrls, ...options }: UpstreamsOptions,
): Upstreams {
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const listeners: (() => void)[] = [];
  const upstreams = servers.map(
    (server) => new Upstream(server, { log, timing, ownUrls, onChange }),
  );
  const snapshot = (): Source[] => upstreams.flatMap(({ source }) => source ?? []);
  let sources = snapshot();

  function onChange(): void {
    sources = snapshot();
    for (const listener of listeners) {
      try {
        listener();
      } catch (error) {
        reportFailure(log, error);
      }
    }
  }

  return {
    sources: () => sources,
    onChange: (listener) => void listeners.push(listener),
    tried: Promise.race([
      Promise.all(upstreams.map(({ tried }) => tried)).then(() => {}),
      sleep(timing.firstTry, undefined, { ref: false }),
    ]),
    async close() {
      await Promise.all(upstreams.map((upstream) => upstream.close()));
    },
  };
}
