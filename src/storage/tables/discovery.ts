import type { JSONColumnType } from "kysely";

interface Owned {
  userId: string;
  gatewayId: string;
}

/** Vectors are little-endian 32-bit floats, and `model` is the fingerprint of what made them. */
export interface DiscoveryTables {
  /** `offered` names the tools that the search can still teach. */
  recentSearches: Owned & {
    id: string;
    model: string;
    vector: Buffer;
    offered: JSONColumnType<string[]>;
    searchedAt: number;
  };
  searchLessons: Owned & {
    model: string;
    toolName: string;
    sum: Buffer;
    count: number;
    taughtAt: number;
  };
  /** Results too long for a caller's budget. `text` is encrypted, as it may hold anything. */
  longResults: Owned & { handle: string; text: string; expiresAt: number };
}
