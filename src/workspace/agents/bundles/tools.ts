import { z } from "zod";
import { defineTool } from "../../define-tool.ts";
import { presentAgent } from "../definition/presenter.ts";
import { agent } from "../fields.ts";
import * as exporting from "./export.ts";
import * as importing from "./import.ts";

export const importAgent = defineTool({
  name: "import_agent",
  description: "Create a whole agent from a bundle such as export_agent's, all or nothing.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: importing.bundle,
  examples: [
    "restore my assistant from this backup",
    "bring over the persona and memories I keep in local files",
    "migrate a bot from another server",
    "make a copy of that agent from its export",
    "turn this instructions file and these saved notes into an agent",
    "load an agent bundle from JSON",
    "a colleague sent me their exported bot, add it to my account",
    "recreate the persona from this dump",
    "upload my existing assistant, memories included",
  ],
  handler: async (input, context) =>
    presentAgent(context.db, await importing.importAgent(context, input)),
});

export const exportAgent = defineTool({
  name: "export_agent",
  description:
    "Get an agent's prompt, profiles, memories and briefs as one bundle for import_agent.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ agent }),
  examples: [
    "back up my assistant",
    "download everything the bot knows as JSON",
    "package this persona so I can move it elsewhere",
    "dump the agent with all of its memories",
    "give me a portable copy to send to a colleague",
    "export the agent to a file",
    "take a snapshot of the whole bot",
    "I want to keep an archive of my persona offline",
    "get the assistant's bundle",
  ],
  handler: (input, context) => exporting.exportAgent(context, input.agent),
});
