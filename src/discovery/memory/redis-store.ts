import { askRedis, type Redis } from "../../platform/redis.ts";
import type { MemoryStore, Owner } from "./store.ts";

/** WATCH belongs to a connection, which all our calls share, so the comparison runs as a script. */
const SWAP = `
if (redis.call("GET", KEYS[1]) or "") ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[2])
return 1`;

const keyOf = ({ userId, gatewayId }: Owner): string => `radar:memory:${userId}:${gatewayId}`;

export function redisStore(redis: Redis): MemoryStore {
  return {
    read: (owner) => askRedis(redis, () => redis.get(keyOf(owner))),
    swap: async (owner, expected, next) =>
      (await askRedis(redis, () => redis.eval(SWAP, 1, keyOf(owner), expected ?? "", next))) === 1,
  };
}

/** Found by a scan, since a gateway that has been removed may have left one too. */
export function eraseMemories(redis: Redis, userId: string): Promise<void> {
  const match = keyOf({ userId, gatewayId: "*" });
  return askRedis(redis, async () => {
    for await (const keys of redis.scanStream({ match, count: 1000 })) {
      if (keys.length > 0) await redis.del(keys);
    }
  });
}
