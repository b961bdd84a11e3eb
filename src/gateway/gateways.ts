import type { Db } from "../storage/database.ts";
import type { Tables } from "../storage/tables/index.ts";

export type Gateway = Tables["gateways"];

export const DEFAULT_GATEWAY = "default";

/** Read on every request, so that a change made by another process holds at once. */
export async function findGateway(db: Db, id: string): Promise<Gateway | undefined> {
  if (!/^[\w-]{1,64}$/.test(id)) return undefined;
  return db.selectFrom("gateways").selectAll().where("id", "=", id).executeTakeFirst();
}
