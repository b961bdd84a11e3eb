import type { Scope } from "./scopes.ts";
import type { User } from "./users.ts";

/** A program's way in: a token, or the command line. */
export interface Connection {
  id: string;
  label: string;
}

/** Who is acting, and the ceiling on what they may do. */
export interface Actor {
  user: User;
  scope: Scope;
  /** Null when the person acts in person, rather than through a program. */
  connection: Connection | null;
}

/** Whoever can run commands on the data folder holds all of it, so no token is asked for. */
export function localActor(owner: User): Actor {
  return { user: owner, scope: "radars:manage", connection: { id: "local", label: "stdio" } };
}
