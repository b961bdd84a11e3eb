import { z } from "zod";
import { counted } from "../../../platform/text.ts";
import { dashboardName } from "../../../workspace/dashboards/fields.ts";
import { createDashboard } from "../../../workspace/dashboards/service.ts";
import { loadDashboards } from "../../../workspace/dashboards/store.ts";
import {
  Button,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  Page,
} from "../../kit/index.ts";
import { NewThing } from "../shared/parts.tsx";
import { PlainEmblem, Tile } from "../shared/tiles.tsx";

const create = defineAction({
  name: "create",
  input: z.object({ name: dashboardName }),
  async run(visit, { name }) {
    return { redirect: `/dashboards/${(await createDashboard(visit, name)).id}/edit` };
  },
});

export const dashboardsPage = definePage({
  path: "/dashboards",
  access: "person",
  actions: [create],
  load: (visit) => loadDashboards(visit),
  render: (dashboards) => (
    <Page
      title="Dashboards"
      lead="Radars and saved searches, side by side. Only you see them."
      actions={
        <NewThing title="New dashboard">
          <Form action={create}>
            <Field name="name" label="Name" maxLength={120} required />
            <Button>Create</Button>
          </Form>
        </NewThing>
      }
    >
      {dashboards.length === 0 && <EmptyState title="No dashboards yet" icon="grid" />}
      <div class="tiles">
        {dashboards.map(({ id, name, widgets }) => (
          <Tile
            key={id}
            href={`/dashboards/${id}`}
            title={name}
            emblem={<PlainEmblem icon="grid" />}
          >
            {counted(widgets.length, "widget")}
          </Tile>
        ))}
      </div>
    </Page>
  ),
});
