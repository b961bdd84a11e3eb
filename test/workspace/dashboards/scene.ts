export const NO_DASHBOARD = "Not found: no such dashboard (list_dashboards gives valid ids).";
export const NO_WIDGET = "Not found: no such widget on this dashboard (list_dashboards gives";

/** A query widget, as `append` takes it. */
export function queryWidget(config = {}) {
  return { radarId: null, config: { type: "query", title: "Mine", query: "", ...config } };
}

/** A new dashboard, with shorthands to change it and to read it back. */
export async function seedDashboard(client, name = "Overview") {
  const { id } = await client.call("create_dashboard", { name });
  return {
    id,
    update: (changes) => client.call("update_dashboard", { dashboardId: id, ...changes }),
    stored: async () => (await client.call("list_dashboards")).find((each) => each.id === id),
  };
}
