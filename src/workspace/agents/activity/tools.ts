import { z } from "zod";
import { cursor } from "../../cursor.ts";
import { defineTool } from "../../define-tool.ts";
import { pageLimit } from "../../fields.ts";
import { agent } from "../fields.ts";
import { activityFilter, listActivity } from "./list.ts";

export const agentActivity = defineTool({
  name: "agent_activity",
  description:
    "List an agent's history, newest first: sessions with the memory changes made in them, " +
    "edits and shares.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    agent,
    kind: activityFilter.default("all"),
    limit: pageLimit(100, 50),
    cursor,
  }),
  examples: [
    "what has my assistant been up to lately",
    "when was this agent last used, and from where",
    "show the audit trail of the reviewer bot",
    "what did it memorise in yesterday's session",
    "who has been running my agent",
    "view the agent's session log",
    "what happened the last time my bot ran",
    "timeline of changes made to this persona",
    "has the assistant done anything this week",
  ],
  handler: (input, context) => listActivity(context, input),
});
