import { requirePerson } from "../access/policy.ts";
import { openRadar } from "../access/readable.ts";
import { type Context, transact } from "../context.ts";
import type { Level } from "./model.ts";

export function setNotificationLevel(
  context: Context,
  { radarId, level }: { radarId: string; level: Level },
): Promise<void> {
  requirePerson(context.actor, "change how they are notified");
  return transact(context, async (change) => {
    const radar = await openRadar(change, radarId);
    await change.db
      .insertInto("notificationLevels")
      .values({ radarId: radar.id, userId: change.actor.user.id, level })
      .onConflict((conflict) => conflict.columns(["radarId", "userId"]).doUpdateSet({ level }))
      .execute();
  });
}
