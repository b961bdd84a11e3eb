import { ACCOUNT_PAGES } from "./account/pages.ts";
import { ACTIVITY_PAGES } from "./activity/pages.ts";
import { GATEWAY_PAGES } from "./gateways/pages.ts";
import type { ConsolePage } from "./kit/define.ts";
import { OAUTH_PAGES } from "./oauth/pages.ts";
import { PERSONAL_PAGES } from "./personal/pages.ts";
import { playgroundPage } from "./playground/page.tsx";
import { WORKSPACE_PAGES } from "./workspace/pages.ts";

/** Every page of the console, a line for each feature. Settings has its tabs in this order. */
export const PAGES: readonly ConsolePage[] = [
  // Signing in, settings and users
  ...ACCOUNT_PAGES,
  // Operating gateways
  ...GATEWAY_PAGES,
  ...ACTIVITY_PAGES,
  playgroundPage,
  // Authorising MCP clients
  ...OAUTH_PAGES,
  // Radars, blips, topics, dashboards, agents and notifications
  ...WORKSPACE_PAGES,
  // Connecting personal servers
  ...PERSONAL_PAGES,
];
