import { auditPage } from "./audit.tsx";
import { missesPage } from "./misses.tsx";
import { summaryPage } from "./summary.tsx";

export const ACTIVITY_PAGES = [summaryPage, auditPage, missesPage];
