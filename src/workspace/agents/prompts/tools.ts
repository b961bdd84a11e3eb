import { z } from "zod";
import { cursor } from "../../cursor.ts";
import { defineTool } from "../../define-tool.ts";
import { pageLimit } from "../../fields.ts";
import { agent, note, promptBody, revision, session, version } from "../fields.ts";
import { getPrompt, listVersions, updatePrompt } from "./service.ts";

export const updateAgentPrompt = defineTool({
  name: "update_agent_prompt",
  description:
    "Save an agent's whole prompt as a new version, live at once. To roll back, save an old text.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    agent,
    body: promptBody,
    basedOn: revision.describe("The live version, 0 if none."),
    note: note.optional(),
    session: session.optional(),
  }),
  examples: [
    "rewrite my assistant's instructions",
    "change the system prompt so that it answers more briefly",
    "add a rule to how the reviewer bot behaves",
    "revert the agent to its earlier instructions",
    "give this persona a friendlier tone from now on",
    "edit the agent's prompt",
    "tell my assistant to always cite its sources",
    "the bot is too wordy, adjust its standing instructions",
    "publish a new version of the persona text",
  ],
  handler: (input, context) => updatePrompt(context, input),
});

export const listAgentPromptVersions = defineTool({
  name: "list_agent_prompt_versions",
  description: "List an agent's prompt versions, newest first. get_agent_prompt has their text.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ agent, limit: pageLimit(50, 50), cursor }),
  examples: [
    "how have the assistant's instructions changed over time",
    "who last edited this bot's prompt",
    "which earlier versions could I go back to",
    "how many times was the persona rewritten",
    "prompt changelog for this agent",
    "when were the bot's instructions last modified",
    "list the past drafts of the persona",
    "is there an older prompt I can compare with",
  ],
  handler: (input, context) => listVersions(context, input),
});

export const getAgentPrompt = defineTool({
  name: "get_agent_prompt",
  description:
    "Read an agent's prompt, by default the version you run. To act as it, use load_agent.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ agent, version: version.optional() }),
  examples: [
    "show me my assistant's instructions",
    "what does the reviewer's system prompt say",
    "read version 3 of the prompt",
    "let me look over the persona text before I edit it",
    "what was this bot told to do originally",
    "fetch the agent's current prompt",
    "what rules does this assistant follow",
    "print the bot's standing orders",
    "let me see how the persona is worded",
  ],
  handler: (input, context) => getPrompt(context, input.agent, input.version),
});
