import type { ConsolePage } from "../kit/index.ts";
import { agentActivityPage } from "./agents/activity.tsx";
import { briefsPage } from "./agents/briefs.tsx";
import { agentsPage } from "./agents/list.tsx";
import { memoriesPage } from "./agents/memories.tsx";
import { memoryPage } from "./agents/memory.tsx";
import { profilesPage } from "./agents/profiles.tsx";
import { promptPage } from "./agents/prompt.tsx";
import { agentSettingsPage } from "./agents/settings.tsx";
import { agentSharingPage } from "./agents/sharing.tsx";
import { agentTokensPage } from "./agents/tokens.tsx";
import { attachmentDownload, originalDownload } from "./blips/attachments.tsx";
import { editBlipPage } from "./blips/edit.tsx";
import { blipPage } from "./blips/page.tsx";
import { editDashboardPage } from "./dashboards/edit.tsx";
import { dashboardsPage } from "./dashboards/list.tsx";
import { dashboardPage } from "./dashboards/page.tsx";
import { portalPage } from "./deliveries/portal.tsx";
import { portalsPage } from "./deliveries/portals.tsx";
import { subscriptionPage } from "./deliveries/subscriptions.tsx";
import { webhooksPage } from "./deliveries/webhooks.tsx";
import { notificationSettingsPage } from "./notifications/settings.tsx";
import { notificationsPage } from "./notifications/tray.tsx";
import { dropBoxPage } from "./radars/drop-box.tsx";
import { radarEmailPage } from "./radars/email.tsx";
import { feedsPage } from "./radars/feeds.tsx";
import { radarsPage } from "./radars/list.tsx";
import { radarPage } from "./radars/page.tsx";
import { publicBlipPage, publicDownload, publicRadarPage } from "./radars/public.tsx";
import { radarSettingsPage } from "./radars/settings.tsx";
import { radarSharingPage } from "./radars/sharing.tsx";
import { searchBlipsPage } from "./search.tsx";
import { topicsPage } from "./topics/list.tsx";
import { topicPage } from "./topics/page.tsx";
import { topicSettingsPage } from "./topics/settings.tsx";
import { topicSharingPage } from "./topics/sharing.tsx";

// biome-ignore format: a line for each subject
export const WORKSPACE_PAGES: ConsolePage[] = [
  radarsPage, dropBoxPage, searchBlipsPage,
  radarPage, radarSharingPage, radarSettingsPage, feedsPage, radarEmailPage,
  blipPage, editBlipPage, attachmentDownload, originalDownload,
  publicRadarPage, publicBlipPage, publicDownload,
  topicsPage, topicPage, topicSharingPage, topicSettingsPage,
  dashboardsPage, dashboardPage, editDashboardPage,
  agentsPage, promptPage, memoriesPage, memoryPage, briefsPage, profilesPage,
  agentActivityPage, agentSharingPage, agentTokensPage, agentSettingsPage,
  notificationsPage, notificationSettingsPage,
  webhooksPage, subscriptionPage, portalsPage, portalPage,
];
