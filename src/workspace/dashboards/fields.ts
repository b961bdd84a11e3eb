import { z } from "zod";
import { anyObject, uuid } from "../fields.ts";
import { QUERY_LENGTH } from "../search/syntax.ts";
import { COLUMNS, LAST_ROW, MOST_WIDGETS } from "./grid.ts";

export const dashboardId = uuid.describe("From list_dashboards.");
export const dashboardName = z.string().trim().min(1).max(120);

export const widgetQuery = z.object({
  query: z.string().max(QUERY_LENGTH).describe("As in search_blips. Empty matches all."),
  limit: z.int().min(1).max(50).optional(),
  display: z.enum(["list", "count", "lanes", "activity"]).optional(),
  groupByRadar: z.boolean().optional(),
  activityDays: z.literal([7, 30, 90]).optional(),
});
export type WidgetQuery = z.output<typeof widgetQuery>;

const hideWhenEmpty = z.boolean().optional();
const config = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("radar").optional(), hideWhenEmpty }),
    z.strictObject({
      type: z.literal("query"),
      title: dashboardName,
      ...widgetQuery.shape,
      hideWhenEmpty,
    }),
  ],
  { error: ({ code }) => (code === "invalid_union" ? "must be radar or query" : undefined) },
);

const x = z
  .int()
  .min(0)
  .max(COLUMNS - 1);
const y = z.int().min(0).max(LAST_ROW);
const w = z.int().min(2).max(COLUMNS);
const h = z.int().min(2).max(40);

const content = { radarId: uuid.nullable().default(null), config: config.default({}) };
const newWidget = z.strictObject({ ...content, w: w.optional(), h: h.optional() });
const placedWidget = z.strictObject({ id: uuid.optional(), ...content, x, y, w, h });

const add = z
  .strictObject({ op: z.literal("add"), widget: newWidget, x: x.optional(), y: y.optional() })
  .refine((op) => (op.x === undefined) === (op.y === undefined), "needs both x and y, or neither");
const remove = z.strictObject({ op: z.literal("remove"), id: uuid });
const move = z.strictObject({
  op: z.literal("move"),
  id: uuid,
  x,
  y,
  w: w.optional(),
  h: h.optional(),
});
const update = z
  .strictObject({
    op: z.literal("update"),
    id: uuid,
    radarId: uuid.nullable().optional(),
    config: config.optional(),
  })
  .refine((op) => op.radarId !== undefined || op.config, "needs a radarId or a config");
const operation = z.discriminatedUnion(
  "op",
  [add, remove, move, update],
  "must be add, remove, move or update",
);
export type Operation = z.output<typeof operation>;

export const dashboardChanges = z
  .strictObject({
    name: dashboardName,
    position: z.int().min(0).max(500),
    expectedRevision: z.int().min(0),
    append: z
      .array(anyObject.pipe(newWidget))
      .min(1)
      .max(MOST_WIDGETS)
      .describe(
        'Widgets for the first free spots: {radarId} or {radarId:null, config:{type:"query", title, ' +
          "and preview_dashboard_query's arguments}}. Optional: w, h, config.hideWhenEmpty.",
      ),
    operations: z
      .array(anyObject.pipe(operation))
      .min(1)
      .max(120)
      .describe(
        'In order: {op:"add", widget, x?, y?}, {op:"remove", id}, {op:"move", id, x, y, w?, h?}, ' +
          '{op:"update", id, radarId?, config?}.',
      ),
    widgets: z
      .array(anyObject.pipe(placedWidget))
      .max(MOST_WIDGETS)
      .describe(
        "A whole new layout of {id?, radarId, config?, x, y, w, h}. Needs expectedRevision.",
      ),
  })
  .partial();
export type DashboardChanges = z.output<typeof dashboardChanges>;
