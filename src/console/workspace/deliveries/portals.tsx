import type { VNode } from "preact";
import { z } from "zod";
import { oneLine } from "../../../workspace/fields.ts";
import { createIntegration, listIntegrations } from "../../../workspace/helpdesk/integrations.ts";
import type { PresentedIntegration } from "../../../workspace/helpdesk/presenter.ts";
import {
  Badge,
  Button,
  Card,
  type Column,
  defineAction,
  definePage,
  Field,
  Form,
  type Outcome,
  SettingsPage,
  Table,
  Time,
  useView,
} from "../../kit/index.ts";

export function portalToken(secret: string): Outcome {
  return { message: "Give the portal this token. It is shown only now.", secret };
}

const connect = defineAction({
  name: "connect",
  input: z.object({ name: oneLine(80), staffDisplayName: oneLine(80) }),
  async run(visit, input) {
    const { id, token } = await createIntegration(visit, input);
    return { ...portalToken(token), redirect: `/settings/portals/${id}` };
  },
});

export function PortalState({ portal }: { portal: PresentedIntegration }): VNode {
  const now = useView().visit.now();
  if (portal.revokedAt) return <Badge>Revoked</Badge>;
  if (Date.parse(portal.expiresAt) <= now) return <Badge tone="danger">Token expired</Badge>;
  if (portal.delivery?.pausedAt) return <Badge tone="warning">Delivery paused</Badge>;
  return <Badge tone="success">Active</Badge>;
}

const COLUMNS: Column<PresentedIntegration>[] = [
  { heading: "Portal", cell: ({ id, name }) => <a href={`/settings/portals/${id}`}>{name}</a> },
  { heading: "State", cell: (portal) => <PortalState portal={portal} /> },
  { heading: "Helpdesks", kind: "number", cell: ({ enrolments }) => enrolments.length },
  { heading: "Last used", cell: ({ tokenLastUsedAt: at }) => (at ? <Time at={at} /> : "Never") },
];

export const portalsPage = definePage({
  path: "/settings/portals",
  access: "person",
  settingsTab: "Client portals",
  actions: [connect],
  load: listIntegrations,
  render: (portals) => (
    <SettingsPage
      title="Client portals"
      lead="Outside systems through which clients file and follow requests on your Helpdesk radars."
    >
      {portals.length > 0 && (
        <Card title="Portals">
          <Table label="Portals" rows={portals} columns={COLUMNS} />
        </Card>
      )}
      <Card
        title="Connect a portal"
        lead="It gets a token of its own, which reaches only the Helpdesks that you choose."
      >
        <Form action={connect} inline>
          <Field name="name" label="Name" maxLength={80} required />
          <Field
            name="staffDisplayName"
            label="What clients call your staff"
            value="Support"
            maxLength={80}
            required
          />
          <Button>Connect</Button>
        </Form>
      </Card>
    </SettingsPage>
  ),
});
