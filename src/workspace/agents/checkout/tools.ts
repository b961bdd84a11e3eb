import { z } from "zod";
import { defineTool } from "../../define-tool.ts";
import { agent, harness, version } from "../fields.ts";
import { checkOut } from "./service.ts";

export const checkoutAgent = defineTool({
  name: "checkout_agent",
  description:
    "Get the file edits that make a project load an agent, for you to apply. " +
    "For this conversation only, use load_agent.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    agent,
    harness: harness.default("other").describe("As in set_agent_profile."),
    mode: z.enum(["primary", "helper"]).default("primary").describe("helper is a subagent."),
    pin: version.optional().describe("A prompt version."),
    snapshot: z.boolean().optional().describe("Add offline copies of its texts."),
    applyProjectSettings: z.boolean().optional(),
  }),
  examples: [
    "install my assistant in this repository",
    "add the reviewer as a subagent here",
    "generate the AGENTS.md and rules files for this persona",
    "wire the bot into my Cursor workspace",
    "write the agent's config files into my codebase",
    "have this repo pick up my assistant automatically",
    "use the persona on my local machine",
    "sync the bot's setup to this working directory",
  ],
  handler: (input, context) => checkOut(context, input),
});
