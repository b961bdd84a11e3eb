import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { radarId, radarRef } from "../fields.ts";
import { accent, glyph, radarChanges, radarName, radarSettings, smartFilter } from "./fields.ts";
import { radarUrl, SMART_RADAR_NOTE } from "./presenter.ts";
import * as radars from "./service.ts";
import { laneIdsOf } from "./templates.ts";

const refuses = {
  topic:
    "There is no topic argument: use tagline to say what a radar is about, or topicId to group it.",
};

export const createRadar = defineTool({
  name: "create_radar",
  description:
    "Make a private radar: a list or board that holds blips (notes, links, tasks). " +
    "The template sets its lanes and order; see describe_templates.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: radarSettings.extend({
    name: radarName,
    accent: accent.optional(),
    glyph: glyph.optional(),
  }),
  refuses,
  examples: [
    "start a new project board",
    "make me a reading list",
    "set up a kanban for the kitchen renovation",
    "I need a fresh notebook for trip ideas",
    "create a place to log our team's decisions",
    "create a radar",
    "new to-do list for the move",
    "I need somewhere to track job applications",
    "open a helpdesk queue for our customers",
  ],
  async handler(input, context) {
    const radar = await radars.createRadar(context, input);
    const { id, name, template } = radar;
    return { id, name, template, lanes: laneIdsOf(radar), url: radarUrl(context, radar) };
  },
});

export const createSmartRadar = defineTool({
  name: "create_smart_radar",
  description:
    "Save a tag search as a radar that shows matching blips from other radars and holds none " +
    "itself. For a one-off search use search_blips.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: radarSettings
    .pick({
      tagline: true,
      description: true,
      accent: true,
      glyph: true,
      template: true,
      templateConfig: true,
    })
    .extend({ name: radarName, filter: smartFilter }),
  refuses: { ...refuses, topicId: "A smart radar cannot be in a topic: leave topicId out." },
  examples: [
    "save this search so I can come back to it",
    "make a view that gathers everything tagged urgent",
    "collect notes with the recipe label from all my lists in one place",
    "set up a self-updating list of open bugs across projects",
    "create a saved filter by hashtag",
    "make a smart list from tags",
    "a live view of anything labelled finance",
    "automatically round up matching items wherever they are",
    "a virtual board that fills itself",
  ],
  async handler(input, context) {
    const radar = await radars.createSmartRadar(context, input);
    const { id, name, filter } = radar;
    return { id, name, filter, url: radarUrl(context, radar), note: SMART_RADAR_NOTE };
  },
});

export const updateRadar = defineTool({
  name: "update_radar",
  description:
    "Rename, describe, archive or restore a radar, or change its template or settings. " +
    "Editors may change its looks; the rest needs the owner and radars:manage.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ radarId, ...radarChanges.shape }),
  refuses,
  examples: [
    "rename this board",
    "archive the old project but keep its notes",
    "turn off comments on my list",
    "switch this list to a kanban layout",
    "change the project's colour and icon",
    "keep finished cards visible for ninety days",
    "edit a radar's name, description or settings",
    "bring back the board I archived",
    "call this list something else",
    "we're done with this project, put it away",
  ],
  async handler({ radarId: target, ...changes }, context) {
    const radar = await radars.updateRadar(context, target, changes);
    const { id, name, archived, template } = radar;
    return { id, name, archived, template, lanes: laneIdsOf(radar) };
  },
});

export const deleteRadar = defineTool({
  name: "delete_radar",
  description:
    "Delete a radar and everything on it, for good. To only hide it, archive it with update_radar.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true },
  input: z.object({
    radarId: radarRef,
    confirmName: z.string().describe("The radar's exact name."),
  }),
  examples: [
    "delete the whole board",
    "get rid of that project and all its notes",
    "permanently remove this list",
    "wipe the test notebook I made",
    "remove a saved search I no longer use",
    "delete a radar",
    "destroy this list and everything in it",
    "trash the entire project",
    "that board was a mistake, erase it",
  ],
  async handler({ radarId: target, confirmName }, context) {
    return { deleted: (await radars.deleteRadar(context, target, confirmName)).id };
  },
});
