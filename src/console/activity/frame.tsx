import type { ComponentChildren, VNode } from "preact";
import type { Gateway } from "../../gateway/gateways.ts";
import { asked, Button, Page, Select, useView } from "../kit/index.ts";

const TABS = {
  "/activity": "Overview",
  "/activity/audit": "Audit log",
  "/activity/searches": "Missed searches",
};

interface ActivityPageProps {
  gateways: Gateway[];
  /** Fields that narrow the page, beside its gateway. */
  filters?: ComponentChildren;
  children: ComponentChildren;
}

export function ActivityPage({ gateways, filters, children }: ActivityPageProps): VNode {
  const { visit } = useView();
  const gateway = asked(visit, "gateway");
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
