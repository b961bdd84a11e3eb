import { DAY, HOUR } from "../../platform/clock.ts";
import { write } from "../../storage/database.ts";
import type { WorkspaceJob } from "../context.ts";
import { KEY_LIFE } from "./portal/idempotency.ts";

const EVENT_LIFE = 30 * DAY;

export const sweepPortals: WorkspaceJob = {
  name: "portal.sweep",
  every: HOUR,
  run: ({ db, now }) =>
    write(db, async (tx) => {
      await tx
        .deleteFrom("portalEvents")
        .where("occurredAt", "<", now() - EVENT_LIFE)
        .execute();
      await tx
        .deleteFrom("idempotencyKeys")
        .where("createdAt", "<", now() - KEY_LIFE)
        .execute();
    }),
};
