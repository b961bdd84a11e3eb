import type { VNode } from "preact";
import { z } from "zod";
import { type Grant, listGrants, revokeGrant } from "../../accounts/oauth/grants.ts";
import { urlsOf } from "../../accounts/oauth/resources.ts";
import {
  ActionButton,
  Badge,
  Card,
  defineAction,
  defineSection,
  EmptyState,
  Table,
  Time,
} from "../kit/index.ts";

const revoke = defineAction({
  name: "revoke-client",
  input: z.object({ grantId: z.string() }),
  async run(visit, { grantId }) {
    const { clientName } = await revokeGrant(visit, visit.actor, grantId);
    return `${clientName} can no longer act for you.`;
  },
});

export const clientsSection = defineSection({
  actions: [revoke],
  load: (visit) => listGrants(visit, visit.actor),
  render: (grants, { appUrl }) => (
    <Card
      title="Authorised clients"
      lead="Those that you have allowed to act for you through OAuth."
    >
      <Table
        label="Authorised clients"
        rows={grants}
        columns={[
          { heading: "Client", cell: (grant) => <Client grant={grant} /> },
          {
            heading: "Address",
            cell: (grant) =>
              urlsOf(grant, appUrl).map((url) => <div key={url}>{url.slice(appUrl.length)}</div>),
          },
          { heading: "Scope", cell: ({ scope }) => <Badge>{scope}</Badge> },
          { heading: "Allowed", cell: ({ createdAt }) => <Time at={createdAt} /> },
          { heading: "Actions", kind: "actions", cell: (grant) => <Revoke grant={grant} /> },
        ]}
        empty={
          <EmptyState title="No client is authorised" icon="key">
            Give a client an MCP address, and it will bring you here to allow it.
          </EmptyState>
        }
      />
    </Card>
  ),
});

function Client({ grant }: { grant: Grant }): VNode {
  return (
    <>
      <strong>{grant.clientName}</strong>
      <div class="muted small">{grant.returnsTo}</div>
    </>
  );
}

function Revoke({ grant: { id, clientName } }: { grant: Grant }): VNode {
  return (
    <ActionButton
      action={revoke}
      hidden={{ grantId: id }}
      label={`Revoke ${clientName}`}
      confirm={`Revoke ${clientName}? It stops working at once, until you allow it again.`}
      small
    >
      Revoke
    </ActionButton>
  );
}
