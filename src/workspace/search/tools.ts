import { z } from "zod";
import { cursor } from "../cursor.ts";
import { defineTool } from "../define-tool.ts";
import { kind, pageLimit, radarId, state, status } from "../fields.ts";
import { tag } from "../tags.ts";
import { explain } from "./compile.ts";
import { searchPage } from "./page.ts";
import { suggestionsFor } from "./suggestions.ts";
import { QUERY_LENGTH } from "./syntax.ts";

export const searchBlips = defineTool({
  name: "search_blips",
  description:
    "Search blips (notes, links, tasks) on every readable radar, or omit query to browse the " +
    "newest. To list one radar in its own order use read_radar.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    query: z
      .string()
      .max(QUERY_LENGTH)
      .optional()
      .describe(
        'Words, "phrases", OR, and filters: in:radar topic: from:person template: kind: tag:a|b ' +
          "is:(a state, pinned, archived) has:(link, attachment, comment), and after: before: " +
          "touched: stale: with 2027-01-31 or 7d. A leading - excludes.",
      ),
    radarId: radarId.optional(),
    preferRadarId: radarId.optional().describe("Its matches come first. From list_radars."),
    tag: tag.optional(),
    state: state.optional(),
    kind: kind.optional(),
    status: status.optional().describe("A lane id."),
    limit: pageLimit(200, 50),
    cursor,
  }),
  examples: [
    "find my notes about the lease",
    "where did I write about that restaurant",
    "show everything tagged urgent across my boards",
    "which tasks has nobody touched for a month",
    "look up the links Bob saved last week",
    "what have I added lately, anywhere",
    "full-text search of my notes",
    "I saved something about taxes, dig it up",
    "is there any task that mentions the invoice",
    "find overdue items on any board",
  ],
  async handler(request, context) {
    const { search, blips, nextCursor, preferredRadar, preferredBlipIds } = await searchPage(
      context,
      request,
    );
    const { problems } = search;
    return {
      blips,
      nextCursor,
      ...(problems.length > 0 && { unresolved: true, problems }),
      ...explain(search),
      ...(preferredRadar && {
        preferredRadar: { id: preferredRadar.id, name: preferredRadar.name },
        preferredBlipIds,
      }),
    };
  },
});

export const searchSuggestions = defineTool({
  name: "search_suggestions",
  description:
    "List the radar, topic and people names and the fixed values that search_blips filters " +
    "accept. It finds no blips itself.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({}),
  examples: [
    "what can I filter my search by",
    "whose notes can I search for",
    "which names are valid in a search filter",
    "autocomplete options for the search box",
    "how many notes are searchable in total",
    "how can I narrow down a search",
    "what can go after in: or by:",
    "suggest completions for my query",
  ],
  handler: (_input, context) => suggestionsFor(context),
});
