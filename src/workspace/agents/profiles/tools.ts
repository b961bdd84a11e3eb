import { z } from "zod";
import { defineTool } from "../../define-tool.ts";
import { addendum, agent, harness, revision, session, settings } from "../fields.ts";
import { HARNESSES } from "./harnesses.ts";
import { deleteProfile, getProfiles, setProfile } from "./service.ts";

export const getAgentProfiles = defineTool({
  name: "get_agent_profiles",
  description: "Read an agent's profiles: its model and other settings for each client tool.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ agent }),
  examples: [
    "which model does my assistant use in each editor",
    "show the bot's Cursor and Codex settings",
    "what permission mode is this agent configured with",
    "which coding tools is it set up for",
    "see its per-client configuration",
    "how is my bot configured for Claude Code",
    "what effort level and tools does it get in each client",
    "view the persona's profiles",
  ],
  handler: (input, context) => getProfiles(context, input.agent),
});

export const setAgentProfile = defineTool({
  name: "set_agent_profile",
  description:
    "Create or replace an agent's settings for one client tool (harness). " +
    "Values that loosen permissions are refused.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    agent,
    harness: harness.describe(`${HARNESSES.join(", ")} or default.`),
    settings: settings.default({}).describe("All of them, in the tool's own keys, such as model."),
    addendum: addendum.optional().describe("Follows the prompt. Kept if omitted."),
    expectedRevision: revision.optional(),
    session: session.optional(),
  }),
  examples: [
    "make my assistant use a bigger model in Claude Code",
    "turn up its reasoning effort when it runs in Codex",
    "add extra instructions that apply only in Cursor",
    "restrict which tools the bot may use in that editor",
    "configure this agent for Gemini CLI",
    "save harness settings for an agent",
    "pin which model the bot runs on in this editor",
    "have the persona behave differently in Copilot",
    "set its permission mode for one client",
  ],
  handler: (input, context) => setProfile(context, input),
});

export const deleteAgentProfile = defineTool({
  name: "delete_agent_profile",
  description: "Remove an agent's profile for one client tool, which then uses the default one.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: true },
  input: z.object({ agent, harness, session: session.optional() }),
  examples: [
    "drop my assistant's Cursor settings",
    "reset the bot's Codex configuration to the default",
    "we stopped using Zed, remove its setup from the agent",
    "clear the model override for that editor",
    "get rid of the Copilot-only instructions",
    "delete the agent's harness profile",
    "undo the special settings I gave it for Windsurf",
    "the assistant needs no separate config for that client",
    "let it fall back to its default profile",
  ],
  handler: async (input, context) => ({ removed: await deleteProfile(context, input) }),
});
