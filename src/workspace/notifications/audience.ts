import type { Db } from "../../storage/database.ts";
import { grants } from "../access/readable.ts";
import { DEFAULT_LEVEL, type Level } from "./model.ts";

export interface Reader {
  userId: string;
  level: Level;
  /** As its primary owner or a co-owner. */
  owns: boolean;
}

/** Everyone who can read a radar now and has not muted it. */
export async function audienceOf(db: Db, radarId: string): Promise<Reader[]> {
  const rows = await db
    .selectFrom(grants(db))
    .leftJoin("notificationLevels as chosen", (join) =>
      join
        .onRef("chosen.radarId", "=", "grants.radarId")
        .onRef("chosen.userId", "=", "grants.userId"),
    )
    .select(["grants.userId", "role", "level"])
    .where("grants.radarId", "=", radarId)
    .execute();
  const readers = new Map<string, Reader>();
  for (const { userId, role, level } of rows) {
    const owns = role === "owner" || readers.get(userId)?.owns === true;
    if (level !== "none") readers.set(userId, { userId, level: level ?? DEFAULT_LEVEL, owns });
  }
  return [...readers.values()];
}
