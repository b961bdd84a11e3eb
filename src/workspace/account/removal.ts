import { removeUser, type User, userByEmail } from "../../accounts/users.ts";
import { Refusal } from "../../platform/errors.ts";
import { write } from "../../storage/database.ts";
import type { Workspace, WorkspaceJob } from "../context.ts";
import { sweepFiles } from "../files/sweep.ts";
import { type Estate, handOver, isEmpty, sharedEstateOf, summaryOf } from "./estate.ts";

export interface Removal {
  user: User;
  heir: User | undefined;
  handed: Estate;
}

/**
 * One transaction: what others rely on goes to the heir, and the rest is deleted. What is kept
 * outside the database follows in a job, which is retried until it is gone.
 */
export function removeAccount(
  { db, jobs }: Workspace,
  email: string,
  heirEmail?: string,
): Promise<Removal> {
  return write(db, async (tx) => {
    const user = await userByEmail(tx, email);
    if (user.isOwner) throw new Refusal("The owner's account cannot be removed.");
    const heir = heirEmail === undefined ? undefined : await userByEmail(tx, heirEmail);
    const handed = await sharedEstateOf(tx, user);
    checkHeir(user, heir, handed);
    if (heir) await handOver(tx, handed, heir);

    await tx.updateTable("files").set({ keepUntil: 0 }).where("uploaderId", "=", user.id).execute();
    await removeUser(tx, user.email);
    await jobs.enqueue(tx, eraseRemains, { userId: user.id });
    return { user, heir, handed };
  });
}

function checkHeir(user: User, heir: User | undefined, estate: Estate): void {
  if (heir?.id === user.id) throw new Refusal("Name someone other than the person who is leaving.");
  if (heir?.suspended) throw new Refusal(`${heir.email} is suspended: name someone else.`);
  if (heir || isEmpty(estate)) return;
  throw new Refusal(
    `Nothing was removed: ${user.email} shares ${summaryOf(estate)}. Name someone to hand that to ("user remove" takes --hand-to).`,
  );
}

export const eraseRemains: WorkspaceJob<{ userId: string }> = {
  name: "erase-remains",
  async run(workspace, { userId }, run) {
    await sweepFiles.run(workspace, null, run);
    await workspace.eraseToolMemory(userId);
  },
};

export function describeRemoval({ user, heir, handed }: Removal): string {
  const handover = heir && !isEmpty(handed) ? ` ${heir.email} now owns ${summaryOf(handed)}.` : "";
  return `Removed ${user.email}.${handover}`;
}
