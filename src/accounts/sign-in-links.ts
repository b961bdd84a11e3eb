import { DAY } from "../platform/clock.ts";
import { Refusal } from "../platform/errors.ts";
import { hashSecret, newSecret } from "../platform/secrets.ts";
import { write } from "../storage/database.ts";
import type { Store } from "./sessions.ts";
import type { User } from "./users.ts";

export const LINK_DAYS = 7;

/** An account has one link at a time, so a new one withdraws a link that went astray. */
export async function createSignInLink(
  { db, now, appUrl }: Store & { appUrl: string },
  user: User,
): Promise<string> {
  if (user.suspended) throw new Refusal(`${user.email} is suspended, and so cannot sign in.`);
  const secret = newSecret("");
  const createdAt = now();
  await write(db, async (tx) => {
    await tx.deleteFrom("signInLinks").where("userId", "=", user.id).execute();
    await tx
      .insertInto("signInLinks")
      .values({
        secretHash: hashSecret(secret),
        userId: user.id,
        createdAt,
        expiresAt: createdAt + LINK_DAYS * DAY,
      })
      .execute();
  });
  return `${appUrl}/sign-in/${secret}`;
}

/** Whom the link would sign in. Looking does not use it up, since mail scanners open links. */
export async function holderOfLink({ db, now }: Store, secret: string): Promise<User> {
  const user = await db
    .selectFrom("signInLinks")
    .innerJoin("users", "users.id", "signInLinks.userId")
    .selectAll("users")
    .where("secretHash", "=", hashSecret(secret))
    .where("expiresAt", ">", now())
    .where("suspended", "=", false)
    .executeTakeFirst();
  if (user) return user;
  throw new Refusal("This link has been used or has expired. Ask an administrator for a new one.");
}

export function redeemLink({ db, now }: Store, secret: string): Promise<User> {
  return write(db, async (tx) => {
    const user = await holderOfLink({ db: tx, now }, secret);
    await tx.deleteFrom("signInLinks").where("userId", "=", user.id).execute();
    return user;
  });
}
