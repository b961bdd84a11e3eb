import type { Source } from "../mcp/catalog.ts";
import { bindTool } from "../mcp/define-tool.ts";
import { compareText } from "../platform/text.ts";
import { capabilitiesTool } from "./account/capabilities.ts";
import * as account from "./account/tools.ts";
import * as agents from "./agents/tools.ts";
import * as architecture from "./architecture/tools.ts";
import * as blips from "./blips/tools.ts";
import * as comments from "./comments/tools.ts";
import type { Workspace } from "./context.ts";
import * as dashboards from "./dashboards/tools.ts";
import type { WorkspaceTool } from "./define-tool.ts";
import * as email from "./email/tools.ts";
import * as feeds from "./feeds/tools.ts";
import * as files from "./files/tools.ts";
import * as uploads from "./files/upload-tools.ts";
import * as helpdesk from "./helpdesk/tools.ts";
import { workspaceLibrary } from "./library/library.ts";
import * as notifications from "./notifications/tools.ts";
import * as layout from "./radars/layout-tools.ts";
import * as radars from "./radars/tools.ts";
import * as reactions from "./reactions/tools.ts";
import * as reading from "./reading/tools.ts";
import * as reminders from "./reminders/tools.ts";
import * as search from "./search/tools.ts";
import * as radarSharing from "./sharing/radar-tools.ts";
import * as topicSharing from "./sharing/topic-tools.ts";
import * as subscriptions from "./subscriptions/tools.ts";
import * as topics from "./topics/tools.ts";
import * as webhooks from "./webhooks/tools.ts";

export interface ToolGroup {
  title: string;
  tools: WorkspaceTool[];
}

/** Each module exports tools and nothing else. Sorted, since bundlers order exports differently. */
function group(title: string, ...modules: Record<string, WorkspaceTool>[]): ToolGroup {
  const tools = modules.flatMap((module) => Object.values(module));
  return { title, tools: tools.sort((a, b) => compareText(a.definition.name, b.definition.name)) };
}

/** Every built-in tool, in the order of the list and of the tool reference. */
export const TOOL_GROUPS: ToolGroup[] = [
  group("Capture, edit and discuss", blips, uploads, comments, reactions),
  group("Read and search", reading, search, files, email),
  group("Radars and templates", radars, layout),
  group("Architecture", architecture),
  group("Topics, sharing and publishing", topics, topicSharing, radarSharing),
  group("Dashboards and feeds", dashboards, feeds),
  group("Agents, prompts, memories and briefs", agents),
  group("Webhooks and client portals", webhooks, subscriptions, helpdesk),
  group("Notifications and reminders", notifications, reminders),
  group("Account", account, { listCapabilities: capabilitiesTool(() => TOOL_GROUPS) }),
];

/** The built-in source, without the means to run its tools. */
export const WORKSPACE_SOURCE = {
  name: "workspace",
  about: "shared notes: radars, blips, topics, agents, dashboards, webhooks",
  tools: TOOL_GROUPS.flatMap(({ tools }) => tools),
};

export function workspaceSource(workspace: Workspace): Source {
  const tools = WORKSPACE_SOURCE.tools.map((tool) => bindTool(tool, workspace));
  return {
    ...WORKSPACE_SOURCE,
    status: "ready",
    tools,
    library: (reader) => workspaceLibrary(workspace, reader),
  };
}
