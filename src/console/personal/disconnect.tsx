import type { VNode } from "preact";
import { z } from "zod";
import { disconnect } from "../../gateway/personal/accounts.ts";
import { ActionButton, defineAction } from "../kit/index.ts";
import { holderOf } from "./holder.ts";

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
