import { type Db, unsynced } from "../../storage/database.ts";
import type { MemoryStore } from "./store.ts";

export function databaseStore(db: Db): MemoryStore {
  return {
    async read({ userId, gatewayId }) {
      const row = await db
        .selectFrom("toolMemories")
        .select("tools")
        .where("userId", "=", userId)
        .where("gatewayId", "=", gatewayId)
        .executeTakeFirst();
      return row?.tools ?? null;
    },

    async swap(owner, expected, next) {
      const { numInsertedOrUpdatedRows } = await unsynced(db, (held) =>
        held
          .insertInto("toolMemories")
          .values({ ...owner, tools: next })
          .onConflict((conflict) =>
            conflict
              .columns(["userId", "gatewayId"])
              .doUpdateSet({ tools: next })
              .where("toolMemories.tools", "=", expected ?? ""),
          )
          .executeTakeFirstOrThrow(),
      );
      return numInsertedOrUpdatedRows === 1n;
    },
  };
}
