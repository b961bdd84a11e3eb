import { randomUUID } from "node:crypto";
import type { Selectable, SelectQueryBuilder } from "kysely";
import type { User } from "../accounts/users.ts";
import type { DoorName } from "../mcp/door.ts";
import type { Db, Tx } from "../storage/database.ts";
import type { Tables } from "../storage/tables/index.ts";

export type Gateway = Selectable<Tables["gateways"]>;

export const DEFAULT_GATEWAY = "default";

/** Ids are stored in lower case, and found in any. */
export const GATEWAY_ID = /^[a-z\d][\w-]{0,63}$/i;

export function doorPath(gatewayId: string, door: DoorName): string {
  return gatewayId === DEFAULT_GATEWAY ? `/${door}` : `/gateway/${gatewayId}/${door}`;
}

/**
 * The one read of a gateway that a request makes, so that a change made by another process holds
 * at once. To someone who may not enter it, a gateway does not exist.
 */
export async function findGateway(db: Db, id: string, user: User): Promise<Gateway | undefined> {
  if (!GATEWAY_ID.test(id)) return undefined;
  return gatewaysOpenTo(db, user).where("id", "=", id.toLowerCase()).executeTakeFirst();
}

export function gatewaysOpenTo(
  db: Db,
  user: User,
): SelectQueryBuilder<Tables, "gateways", Gateway> {
  const all = db.selectFrom("gateways").selectAll();
  if (user.isAdmin) return all;
  const joined = db.selectFrom("gatewayMembers").select("gatewayId").where("userId", "=", user.id);
  return all.where((eb) => eb("id", "=", DEFAULT_GATEWAY).or("id", "in", joined));
}

/** Makes every process read the gateway again. Call it in the transaction that changes it. */
export async function markChanged(tx: Tx, id: string): Promise<void> {
  await tx.updateTable("gateways").set({ revision: randomUUID() }).where("id", "=", id).execute();
}
