import { localActor } from "../accounts/actor.ts";
import { mcpBarrier, ownerAccount } from "../accounts/users.ts";
import type { App } from "../app.ts";
import { findGateway } from "../gateway/gateways.ts";
import type { Door, DoorName } from "../mcp/door.ts";
import { Refusal } from "../platform/errors.ts";

/** A door for the owner, under the same checks as a request over HTTP. */
export async function openLocalDoor(
  app: App,
  name: DoorName,
  gatewayId: string,
  budget?: number,
): Promise<Door> {
  const owner = await ownerAccount(app.db);
  const gateway = await findGateway(app.db, gatewayId, owner);
  const barrier = mcpBarrier(owner);
  if (barrier) throw new Refusal(barrier);
  if (!gateway) throw new Refusal(`No gateway has the id ${gatewayId}. Check --gateway.`);
  if (name === "radar" && !gateway.radar) {
    throw new Refusal(`Radar is off for the gateway ${gatewayId}. "stdio --full" lists its tools.`);
  }
  return app.openDoor(name, gateway, localActor(owner), budget);
}
