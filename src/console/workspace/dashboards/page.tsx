import { openDashboard } from "../../../workspace/dashboards/store.ts";
import { definePage, EmptyState, LinkButton, Page } from "../../kit/index.ts";
import { showWidget } from "./widgets.tsx";

export const dashboardPage = definePage({
  path: "/dashboards/:id",
  access: "person",
  async load(visit) {
    const { id, name, widgets } = await openDashboard(visit, visit.id());
    // The order for a keyboard, and for a phone's single column.
    const inReadingOrder = widgets.toSorted((a, b) => a.y - b.y || a.x - b.x);
    const shown = await Promise.all(inReadingOrder.map((widget) => showWidget(visit, widget)));
    return { id, name, widgets: shown.filter(Boolean) };
  },
  render: ({ id, name, widgets }) => (
    <Page
      title={name}
      layout="wide"
      trail={[{ href: "/dashboards", label: "Dashboards" }]}
      actions={<LinkButton href={`/dashboards/${id}/edit`}>Edit</LinkButton>}
    >
      {widgets.length > 0 ? (
        <div class="dashboard">{widgets}</div>
      ) : (
        <EmptyState title="Nothing to show" icon="grid">
          Edit this dashboard to add a radar or a search.
        </EmptyState>
      )}
    </Page>
  ),
});
