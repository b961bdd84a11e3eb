import { accounts } from "./accounts.ts";
import { activity } from "./activity.ts";
import { agents } from "./agents.ts";
import { architecture } from "./architecture.ts";
import { blips } from "./blips.ts";
import { comments } from "./comments.ts";
import { dashboards } from "./dashboards.ts";
import { discovery } from "./discovery.ts";
import { email } from "./email.ts";
import { feeds } from "./feeds.ts";
import { files } from "./files.ts";
import { fullText } from "./full-text.ts";
import { gateways } from "./gateways.ts";
import { invitations } from "./invitations.ts";
import { jobs } from "./jobs.ts";
import { keyCheck } from "./key-check.ts";
import type { Migration } from "./migration.ts";
import { notifications } from "./notifications.ts";
import { oauth } from "./oauth.ts";
import { personal } from "./personal.ts";
import { portal } from "./portal.ts";
import { radars } from "./radars.ts";
import { signIn } from "./sign-in.ts";
import { topics } from "./topics.ts";
import { webhooks } from "./webhooks.ts";

/** Applied in this order and recorded by name. Never change or rename one that was released. */
export const MIGRATIONS: Record<string, Migration> = {
  accounts,
  keyCheck,
  signIn,
  gateways,
  personal,
  activity,
  oauth,
  discovery,
  jobs,
  topics,
  radars,
  invitations,
  agents,
  blips,
  fullText,
  architecture,
  comments,
  portal,
  webhooks,
  notifications,
  files,
  dashboards,
  email,
  feeds,
};
