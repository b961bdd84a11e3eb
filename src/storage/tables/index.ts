import type { AccountTables } from "./accounts.ts";
import type { ActivityTables } from "./activity.ts";
import type { AgentTables } from "./agents.ts";
import type { ArchitectureTables } from "./architecture.ts";
import type { DashboardTables } from "./dashboards.ts";
import type { DiscoveryTables } from "./discovery.ts";
import type { EmailTables } from "./email.ts";
import type { FeedTables } from "./feeds.ts";
import type { FileTables } from "./files.ts";
import type { GatewayTables } from "./gateways.ts";
import type { JobTables } from "./jobs.ts";
import type { NotificationTables } from "./notifications.ts";
import type { OAuthTables } from "./oauth.ts";
import type { PersonalTables } from "./personal.ts";
import type { PortalTables } from "./portal.ts";
import type { SharingTables } from "./sharing.ts";
import type { WebhookTables } from "./webhooks.ts";
import type { WorkspaceTables } from "./workspace.ts";

/**
 * The schema as the last migration leaves it. Both databases give the same values: times are
 * milliseconds, booleans are booleans, and a JSON column is written as text and read parsed.
 */
export type Tables = AccountTables &
  ActivityTables &
  AgentTables &
  DashboardTables &
  GatewayTables &
  PersonalTables &
  DiscoveryTables &
  JobTables &
  OAuthTables &
  WorkspaceTables &
  ArchitectureTables &
  PortalTables &
  WebhookTables &
  SharingTables &
  NotificationTables &
  FileTables &
  EmailTables &
  FeedTables;
