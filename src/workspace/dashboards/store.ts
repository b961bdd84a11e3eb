import { notFound } from "../../platform/errors.ts";
import type { Tx } from "../../storage/database.ts";
import type { Context } from "../context.ts";
import type { Dashboard, Widget } from "./model.ts";

/** The actor's dashboards, or only the one with this id. One query, so a revision fits its layout. */
export async function loadDashboards({ db, actor }: Context, id?: string): Promise<Dashboard[]> {
  const rows = await db
    .selectFrom("dashboards")
    .leftJoin("widgets", "widgets.dashboardId", "dashboards.id")
    .select(["dashboards.id as key", "name", "position", "revision"])
    .select(["widgets.id", "radarId", "x", "y", "w", "h", "config"])
    .where((eb) => eb.and({ ownerId: actor.user.id, "dashboards.id": id }))
    .orderBy("position")
    .orderBy("createdAt")
    .orderBy("dashboards.id")
    .orderBy("ordinal")
    .execute();

  const dashboards = new Map<string, Dashboard>();
  for (const { key, name, position, revision, ...widget } of rows) {
    const dashboard = dashboards.get(key) ?? { id: key, name, position, revision, widgets: [] };
    dashboards.set(key, dashboard);
    // An empty dashboard has one row, in which every column of the widget is null.
    if (widget.id) dashboard.widgets.push(widget as Widget);
  }
  return [...dashboards.values()];
}

export async function openDashboard(context: Context, id: string): Promise<Dashboard> {
  const [dashboard] = await loadDashboards(context, id);
  if (!dashboard) throw notFound("dashboard", "list_dashboards");
  return dashboard;
}

export async function saveDashboard(tx: Tx, { id, widgets, ...fields }: Dashboard): Promise<void> {
  await tx.updateTable("dashboards").set(fields).where("id", "=", id).execute();
  await tx.deleteFrom("widgets").where("dashboardId", "=", id).execute();
  if (widgets.length === 0) return;
  const rows = widgets.map((widget, ordinal) => ({
    ...widget,
    dashboardId: id,
    ordinal,
    config: JSON.stringify(widget.config),
  }));
  await tx.insertInto("widgets").values(rows).execute();
}
