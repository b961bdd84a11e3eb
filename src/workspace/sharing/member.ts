import { isoTime } from "../../platform/clock.ts";
import type { Role } from "../access/policy.ts";

export interface Member {
  userId: string;
  email: string;
  name: string | null;
  role: Role;
  pending: boolean;
  createdAt: string;
}

/** `email` is trimmed and lowercase, as `emailAddress` leaves it. */
export interface Share<Offered extends Role> {
  email: string;
  role: Offered;
}

/** Only a person's share can end as `invited`. */
export type ShareStatus = "added" | "updated" | "invited";

export const INVITE_ADDRESS = "invite this address, which has no account,";

interface Held {
  userId?: string;
  email: string;
  name?: string;
  role: Role;
  createdAt: number;
}

/** Without an account it is an invitation. */
export function presentMember({ userId, email, name, role, createdAt }: Held): Member {
  return {
    userId: userId ?? "",
    email,
    name: name ?? null,
    role,
    pending: userId === undefined,
    createdAt: isoTime(createdAt),
  };
}
