import type { ComponentChildren, VNode } from "preact";
import type { AuditEntry } from "../../gateway/activity/audit-log.ts";
import { DEFAULT_GATEWAY, type Gateway } from "../../gateway/gateways.ts";
import { Button, Page, type PublicVisit, Select, useView } from "../kit/index.ts";

const TABS = {
  "/activity": "Overview",
  "/activity/audit": "Audit log",
  "/activity/searches": "Missed searches",
};

/** Undefined if it was left blank. */
export function filterOf({ query }: PublicVisit, name: string): string | undefined {
  return query.get(name)?.trim() || undefined;
}

export function endpointOf({ gatewayId, door }: Pick<AuditEntry, "gatewayId" | "door">): string {
  return gatewayId === DEFAULT_GATEWAY ? `/${door}` : `/gateway/${gatewayId}/${door}`;
}

interface ActivityPageProps {
  gateways: Gateway[];
  /** Fields that narrow the page, beside its gateway. */
  filters?: ComponentChildren;
  children: ComponentChildren;
}

export function ActivityPage({ gateways, filters, children }: ActivityPageProps): VNode {
  const { visit } = useView();
  const gateway = filterOf(visit, "gateway");
  const kept = gateway ? `?${new URLSearchParams({ gateway })}` : "";
  const tabs = Object.entries(TABS).map(([path, label]) => ({
    href: path + kept,
    label,
    current: path === visit.http.path,
  }));
  const options = gateways.map(({ id, name }) => ({ value: id, label: name }));
  // The log outlives a gateway, and links to it.
  if (gateway && !gateways.some(({ id }) => id === gateway))
    options.push({ value: gateway, label: gateway });
  return (
    <Page title="Activity" tabs={tabs}>
      <form class="inline-form narrowing" action={visit.http.path}>
        <Select
          name="gateway"
          label="Gateway"
          options={[{ value: "", label: "All" }, ...options]}
          value={gateway}
        />
        {filters}
        <Button variant="plain">Show</Button>
      </form>
      {children}
    </Page>
  );
}
