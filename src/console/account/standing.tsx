import type { VNode } from "preact";
import type { User } from "../../accounts/users.ts";
import type { Account } from "../../workspace/account/administration.ts";
import { Badge } from "../kit/index.ts";

export const PLAN_NAMES: Record<User["plan"], string> = { full: "Full", "no-mcp": "Without MCP" };

export function roleOf({ isOwner, isAdmin }: User): string {
  if (isOwner) return "Owner";
  return isAdmin ? "Administrator" : "Member";
}

export function Status({ account }: { account: Account }): VNode {
  if (account.suspended) return <Badge tone="danger">Suspended</Badge>;
  return account.hasJoined ? <Badge tone="success">Active</Badge> : <Badge>No password yet</Badge>;
}
