import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { radarRef, status } from "../fields.ts";
import { STATES } from "../model.ts";
import { CLIENT_STATUSES, LANE_ID, LANE_LIMITS, laneList } from "./lanes.ts";
import { presentLanes } from "./presenter.ts";
import { updateRadar } from "./service.ts";
import { customLanesOf, lanesOf, TEMPLATE_IDS, TEMPLATES } from "./templates.ts";
import { themeChanges } from "./theme.ts";

const LANE_RULES = [
  "Only a standard radar whose template has acceptsCustomLanes takes lanes of its own.",
  "Lane ids are unique, and at least one lane is not terminal.",
  "A blip that is moved into a lane takes that lane's state.",
  "Where a template has a requiresLaneId, a lane with that id must stay.",
  "A lane that holds blips, aged-out ones included, cannot be removed until they are moved.",
  `Each lane of a helpdesk, and of no other radar, has a clientStatus: ${CLIENT_STATUSES.join(", ")}.`,
];

export const describeTemplates = defineTool({
  name: "describe_templates",
  description: "List the radar templates with their lanes, and the rules for custom lanes.",
  scope: "radars:read",
  hints: { readOnly: true, idempotent: true },
  input: z.object({}),
  examples: [
    "what kinds of boards can I make",
    "which layouts are available for a new project",
    "what columns does a kanban come with",
    "how many custom columns are allowed",
    "compare the reading list and decision log formats",
    "list the available templates",
    "what types of list are there",
    "which preset suits bug tracking",
    "what stages does each board type start with",
  ],
  handler: () => ({
    limits: LANE_LIMITS,
    idPattern: LANE_ID.source,
    states: STATES,
    rules: LANE_RULES,
    templates: TEMPLATE_IDS.map((id) => {
      const { label, layout, order, lanes, ...traits } = TEMPLATES[id];
      return {
        id,
        label,
        layout,
        order,
        acceptsCustomLanes: traits.acceptsCustomLanes ?? false,
        archives: traits.archives ?? false,
        requiresLaneId: traits.requiresLaneId ?? null,
        lanes: presentLanes(id, lanes),
      };
    }),
  }),
});

export const setRadarLanes = defineTool({
  name: "set_radar_lanes",
  description:
    "Replace all of a radar's lanes (columns), in order; null restores the template's. " +
    "A lane that holds blips must stay. To move a blip between lanes use update_blip.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({
    radarId: radarRef,
    lanes: laneList,
    defaultStatus: status.optional().describe("The lane for new blips."),
  }),
  examples: [
    "add a review column to the board",
    "rename and reorder the kanban columns",
    "customise the workflow stages of this project",
    "go back to the standard columns",
    "make new cards start in triage",
    "change a board's lanes",
    "I want the stages to be idea, draft and published",
    "take out the blocked column",
    "define my own statuses for this pipeline",
  ],
  async handler({ radarId, ...templateConfig }, context) {
    const radar = await updateRadar(context, radarId, { templateConfig });
    const { id, name, template } = radar;
    const custom = customLanesOf(radar) !== undefined;
    return { id, name, template, custom, lanes: presentLanes(template, lanesOf(radar)) };
  },
});

const FREE_STYLING = [
  "css",
  "style",
  "styles",
  "stylesheet",
  "customCss",
  "backgroundImage",
  "html",
];

export const setRadarTheme = defineTool({
  name: "set_radar_theme",
  description:
    "Style a radar's page with a preset, single axes, or both. Publishes nothing. " +
    "Not for kanban or helpdesk radars.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ radarId: radarRef, ...themeChanges.shape }),
  refuses: Object.fromEntries(
    FREE_STYLING.map((name) => [
      name,
      `A theme takes no ${name}: choose a preset or set its axes.`,
    ]),
  ),
  examples: [
    "give my page a dark look",
    "change the font on my blog",
    "make the list look like a retro terminal",
    "put a dotted background behind the notes",
    "reset the page's appearance",
    "apply a theme to a radar",
    "make the public page prettier",
    "restyle it with warmer colours",
    "use a serif typeface and a paper look",
  ],
  async handler({ radarId, ...changes }, context) {
    const { id, name, theme } = await updateRadar(context, radarId, { theme: changes });
    return { id, name, theme };
  },
});
