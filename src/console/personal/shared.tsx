import type { VNode } from "preact";
import { z } from "zod";
import { disconnect, type Holder } from "../../gateway/personal/accounts.ts";
import type { Trouble } from "../../gateway/personal/store.ts";
import { ActionButton, Badge, defineAction, type Tone, type Visit } from "../kit/index.ts";

export function holderOf(visit: Visit): Holder {
  return { ...visit, gateways: visit.app.gateways, privateHosts: visit.app.settings.privateHosts };
}

const STATES: Record<Trouble | "connected", [Tone, string]> = {
  connected: ["success", "Connected"],
  missing: ["neutral", "Not connected"],
  moved: ["warning", "Server changed"],
  expired: ["warning", "Expired"],
  revoked: ["danger", "Revoked"],
};

export function State({ trouble }: { trouble: Trouble | undefined }): VNode {
  const [tone, label] = STATES[trouble ?? "connected"];
  return <Badge tone={tone}>{label}</Badge>;
}

export const disconnectAction = defineAction({
  name: "disconnect-server",
  input: z.object({ gatewayId: z.string(), server: z.string() }),
  async run(visit, { gatewayId, server }) {
    await disconnect(holderOf(visit), gatewayId, server);
    return `Your credential for ${server} is erased.`;
  },
});

export function Disconnect(props: { gatewayId: string; server: string; small?: boolean }): VNode {
  const { gatewayId, server, small } = props;
  return (
    <ActionButton
      action={disconnectAction}
      hidden={{ gatewayId, server }}
      confirm={`Erase your credential for ${server}? Your agents lose its tools at once.`}
      label={`Disconnect ${server}`}
      small={small}
    >
      Disconnect
    </ActionButton>
  );
}
