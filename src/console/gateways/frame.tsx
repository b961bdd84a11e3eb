import type { ComponentChildren, VNode } from "preact";
import type { Gateway } from "../../gateway/gateways.ts";
import { gatewayOverview, type Overview } from "../../gateway/manage/overview.ts";
import { counted } from "../../platform/text.ts";
import { Badge, Icon, LinkButton, Page, type Visit } from "../kit/index.ts";
import { playgroundPath } from "../playground/radar.ts";

export const GATEWAYS = { href: "/gateways", label: "Gateways" };

export function gatewayPath({ id }: Pick<Gateway, "id">, rest = ""): string {
  return `/gateways/${id}${rest}`;
}

export function addServerPath(gateway: Gateway, choices: { by: string; replace?: string }): string {
  return gatewayPath(gateway, `/add-server?${new URLSearchParams(choices)}`);
}

export function loadOverview(visit: Visit): Promise<Overview> {
  return gatewayOverview(visit, visit.param("id"));
}

function sizeOf(overview: Overview): string {
  const { gateway, servers } = overview;
  const sources = [
    gateway.builtin && "the workspace",
    servers.length > 0 && counted(servers.length, "server"),
  ].filter(Boolean);
  if (sources.length === 0) return "No tools yet";
  return `${counted(overview.visibleCount, "tool")} from ${sources.join(" and ")}`;
}

interface GatewayPageProps {
  overview: Overview;
  children: ComponentChildren;
}

/** The heading and tabs that all pages of one gateway share. */
export function GatewayPage({ overview, children }: GatewayPageProps): VNode {
  const { gateway } = overview;
  const held = overview.heldCount;
  const tab = (rest: string, label: ComponentChildren) => ({
    href: gatewayPath(gateway, rest),
    label,
  });
  return (
    <Page
      title={gateway.name}
      trail={[GATEWAYS]}
      lead={
        <span id="gateway-size" data-live>
          {sizeOf(overview)}
        </span>
      }
      actions={
        gateway.radar && (
          <LinkButton href={playgroundPath(gateway.id)}>
            <Icon name="play" />
            Try it
          </LinkButton>
        )
      }
      tabs={[
        tab("", "Overview"),
        tab("/tools", "Tools"),
        tab("/changes", <>Changes {held > 0 && <Badge tone="warning">{held}</Badge>}</>),
        tab("/members", "Members"),
        tab("/settings", "Settings"),
      ]}
    >
      {children}
    </Page>
  );
}
