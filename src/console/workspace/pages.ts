import type { ConsolePage } from "../kit/index.ts";
import { attachmentDownload, originalDownload } from "./blips/attachments.tsx";
import { editBlipPage } from "./blips/edit.tsx";
import { blipPage } from "./blips/page.tsx";
import { dropBoxPage } from "./radars/drop-box.tsx";
import { radarEmailPage } from "./radars/email.tsx";
import { feedsPage } from "./radars/feeds.tsx";
import { homePage } from "./radars/home.tsx";
import { radarPage } from "./radars/page.tsx";
import { publicBlipPage, publicDownload, publicRadarPage } from "./radars/public.tsx";
import { radarSettingsPage } from "./radars/settings.tsx";
import { radarSharingPage } from "./radars/sharing.tsx";

export const WORKSPACE_PAGES: ConsolePage[] = [
  ...[
    homePage,
    dropBoxPage,
    radarPage,
    radarSharingPage,
    radarSettingsPage,
    feedsPage,
    radarEmailPage,
  ],
  ...[blipPage, editBlipPage, attachmentDownload, originalDownload],
  ...[publicRadarPage, publicBlipPage, publicDownload],
];
