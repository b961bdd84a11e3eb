import { ACCOUNT_PAGES } from "./account/pages.ts";
import type { ConsolePage } from "./kit/define.ts";
import { OAUTH_PAGES } from "./oauth/pages.ts";
import { PERSONAL_PAGES } from "./personal/pages.ts";
import { WORKSPACE_PAGES } from "./workspace/pages.ts";

/** Every page of the console, a line for each feature. Settings has its tabs in this order. */
export const PAGES: readonly ConsolePage[] = [
  // Signing in, settings and users
  ...ACCOUNT_PAGES,
  // Authorising MCP clients
  ...OAUTH_PAGES,
  // Radars, blips, topics, dashboards, agents and notifications
  ...WORKSPACE_PAGES,
  // Connecting personal servers
  ...PERSONAL_PAGES,
];
