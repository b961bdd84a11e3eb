import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { blipId } from "../fields.ts";
import { getReminder } from "./service.ts";

export const getBlipReminder = defineTool({
  name: "get_blip_reminder",
  description:
    "Read the person's private reminder on a blip: when it fires, and its status. " +
    "Only they can set one, in the console; a due date alone notifies nobody.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ blipId }),
  examples: [
    "will I be reminded about this task",
    "when does my alarm for that deadline go off",
    "did I set a nudge on this card",
    "why didn't I get a heads-up before it was due",
    "how long before the due date am I warned",
    "is there an alert scheduled for this to-do",
    "what time will I be pinged about it",
    "has the reminder on that note already fired",
  ],
  handler: async (input, context) => ({ reminder: await getReminder(context, input.blipId) }),
});
