import type { WorkspaceJob } from "./context.ts";
import { sweepFiles } from "./files/sweep.ts";
import { purgeNotifications } from "./notifications/forget.ts";
import { mailNotification } from "./notifications/mail.ts";
import { fireReminders } from "./reminders/firing.ts";

/** Every kind of background job. One that is not listed here is never run. */
export const JOBS: readonly WorkspaceJob<unknown>[] = [
  fireReminders,
  mailNotification,
  purgeNotifications,
  sweepFiles,
];
