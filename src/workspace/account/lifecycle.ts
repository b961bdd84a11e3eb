import {
  addUser,
  type NewUser,
  type User,
  type UserChanges,
  updateUser,
} from "../../accounts/users.ts";
import { type Db, write } from "../../storage/database.ts";
import { redeemInvitations } from "../sharing/invitations.ts";

// An administrator who gives an account an address vouches for it, so its invitations are redeemed.

export function createAccount(db: Db, details: NewUser): Promise<User> {
  return write(db, async (tx) => {
    const user = await addUser(tx, details);
    await redeemInvitations(tx, user);
    return user;
  });
}

export function changeAccount(db: Db, email: string, changes: UserChanges): Promise<User> {
  return write(db, async (tx) => {
    const user = await updateUser(tx, email, changes);
    if (changes.email !== undefined) await redeemInvitations(tx, user);
    return user;
  });
}
