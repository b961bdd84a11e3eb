import type { Redis } from "ioredis";
import { SECOND } from "./clock.ts";
import { messageOf } from "./errors.ts";
import type { Log } from "./log.ts";

export type { Redis };

/** Not connected yet. */
export async function redisClient(url: string): Promise<Redis> {
  const { Redis } = await import("ioredis");
  // Commands fail at once while Redis is away, so that no call waits for it.
  return new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 2 * SECOND,
    // A silent connection is given up, or every call would wait out the timeout above.
    socketTimeout: 3 * SECOND,
  });
}

/** Resolves after the first attempt, whatever its outcome: the client keeps trying by itself. */
export async function connectRedis(url: string, log: Log): Promise<Redis> {
  const redis = await redisClient(url);
  let reported = false;
  redis.on("ready", () => {
    reported = false;
  });
  redis.on("error", (error) => {
    if (!reported) log.warn(`Cannot reach Redis (${messageOf(error)}). Check REDIS_URL.`);
    reported = true;
  });
  await redis.connect().catch(() => {});
  return redis;
}

/** While Redis is away, the client's own errors speak of its options and not of the cause. */
export async function askRedis<Result>(redis: Redis, ask: () => Promise<Result>): Promise<Result> {
  try {
    return await ask();
  } catch (error) {
    if (redis.status === "ready") throw error;
    throw new Error("Redis cannot be reached: check REDIS_URL, and that Redis is running");
  }
}
