import type { Redis } from "../../platform/redis.ts";
import type { MemoryStore, Owner } from "./store.ts";

/** WATCH belongs to a connection, which all our calls share, so the comparison runs as a script. */
const SWAP = `
if (redis.call("GET", KEYS[1]) or "") ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[2])
return 1`;

const keyOf = ({ userId, gatewayId }: Owner): string => `radar:memory:${userId}:${gatewayId}`;

export function redisStore(redis: Redis): MemoryStore {
  return {
    read: (owner) => redis.get(keyOf(owner)),
    swap: async (owner, expected, next) =>
      (await redis.eval(SWAP, 1, keyOf(owner), expected ?? "", next)) === 1,
  };
}
