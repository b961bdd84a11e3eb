import { createHash } from "node:crypto";
import { DAY } from "../../platform/clock.ts";
import { write } from "../../storage/database.ts";
import type { Change, Workspace, WorkspaceJob } from "../context.ts";
import { MailRefusal } from "./refusal.ts";

const REMEMBERED_FOR = 90 * DAY;
const DAILY_LIMIT = 100;

/** One message's arrival at one address. */
export interface Arrival {
  radarId: string;
  /** Each tells it from every other message. A copy may have lost some of them. */
  marks: string[];
}

export function markOf(recipient: string, evidence: string | Buffer): string {
  return createHash("sha256").update(`${recipient}\n`).update(evidence).digest("hex");
}

export async function isRepeat({ db, now }: Workspace, { marks }: Arrival): Promise<boolean> {
  const receipt = await db
    .selectFrom("emailReceipts")
    .select("mark")
    .where("mark", "in", marks)
    .where("receivedAt", ">", now() - REMEMBERED_FOR)
    .executeTakeFirst();
  return receipt !== undefined;
}

export async function requireRoom({ db, now }: Workspace, { radarId }: Arrival): Promise<void> {
  const { count } = await db
    .selectFrom("emailReceipts")
    .select(({ fn }) => fn.count<number>("blipId").distinct().as("count"))
    .where("radarId", "=", radarId)
    .where("receivedAt", ">", now() - DAY)
    .executeTakeFirstOrThrow();
  if (count < DAILY_LIMIT) return;
  throw new MailRefusal("rate", `This radar has taken ${DAILY_LIMIT} messages within a day.`);
}

export async function keepReceipt(
  { db, now }: Change,
  { radarId, marks }: Arrival,
  blipId: string,
): Promise<void> {
  const receipt = { radarId, blipId, receivedAt: now() };
  await db
    .insertInto("emailReceipts")
    .values([...new Set(marks)].map((mark) => ({ mark, ...receipt })))
    .onConflict((conflict) => conflict.column("mark").doUpdateSet(receipt))
    .execute();
}

export const forgetOldMail: WorkspaceJob = {
  name: "forget-old-mail",
  every: DAY,
  run: ({ db, now }) =>
    write(db, async (tx) => {
      await tx
        .deleteFrom("relayNonces")
        .where("usedAt", "<", now() - DAY)
        .execute();
      await tx
        .deleteFrom("emailReceipts")
        .where("receivedAt", "<", now() - REMEMBERED_FOR)
        .execute();
    }),
};
