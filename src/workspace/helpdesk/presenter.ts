import { isoTime } from "../../platform/clock.ts";
import type { Db } from "../../storage/database.ts";
import type { Workspace } from "../context.ts";
import { countWaiting } from "../deliveries/outbox.ts";
import type { Receiver } from "../deliveries/receivers.ts";
import { type Integration, receiverOf } from "./model.ts";

export interface PresentedDelivery extends Pick<Receiver, "url" | "lastError"> {
  pausedAt: string | null;
  pending: number;
}

export interface PresentedEnrolment {
  id: string;
  radarId: string;
  radarName: string;
  externalRef: string | null;
  enrolledAt: string;
}

export interface PresentedIntegration
  extends Pick<Integration, "id" | "name" | "staffDisplayName" | "tokenPrefix"> {
  purpose: "helpdesk";
  tokenLastUsedAt: string | null;
  /** The token before the last rotation, while it still works. */
  previous: { expiresAt: string; lastUsedAt: string | null } | null;
  expiresAt: string;
  rotatedAt: string | null;
  createdAt: string;
  revokedAt: string | null;
  enrolments: PresentedEnrolment[];
  delivery: PresentedDelivery | null;
}

export async function presentIntegration(
  { db, now }: Workspace,
  integration: Integration,
): Promise<PresentedIntegration> {
  const { id, name, staffDisplayName, tokenPrefix, previousExpiresAt } = integration;
  const overlaps = previousExpiresAt !== null && previousExpiresAt > now();
  const lastUsedAt = isoTime(integration.previousLastUsedAt);
  return {
    id,
    purpose: "helpdesk",
    name,
    staffDisplayName,
    tokenPrefix,
    tokenLastUsedAt: isoTime(integration.tokenLastUsedAt),
    previous: overlaps ? { expiresAt: isoTime(previousExpiresAt), lastUsedAt } : null,
    expiresAt: isoTime(integration.expiresAt),
    rotatedAt: isoTime(integration.rotatedAt),
    createdAt: isoTime(integration.createdAt),
    revokedAt: isoTime(integration.revokedAt),
    enrolments: await enrolmentsOf(db, id),
    delivery: await presentDelivery(db, await receiverOf(db, id)),
  };
}

export async function presentDelivery(
  db: Db,
  receiver: Receiver | undefined,
): Promise<PresentedDelivery | null> {
  if (!receiver) return null;
  const { url, pausedAt, lastError } = receiver;
  return { url, pausedAt: isoTime(pausedAt), lastError, pending: await countWaiting(db, receiver) };
}

async function enrolmentsOf(db: Db, integrationId: string): Promise<PresentedEnrolment[]> {
  const rows = await db
    .selectFrom("enrolments")
    .innerJoin("radars", "radars.id", "enrolments.radarId")
    .select(["enrolments.id", "radarId", "radars.name as radarName", "externalRef", "enrolledAt"])
    .where("integrationId", "=", integrationId)
    .orderBy("enrolledAt")
    .orderBy("enrolments.id")
    .execute();
  return rows.map((row) => ({ ...row, enrolledAt: isoTime(row.enrolledAt) }));
}
