import type { Voice } from "../storage/tables/agents.ts";
import type { Scope } from "./scopes.ts";
import type { User } from "./users.ts";

/** What acts on a person's authority without their asking. Mail and feeds count as `webhook`. */
type Automation = "webhook" | "integration" | "system";

/** The agent that a token was made for, and the voices in which it may write. */
export interface AgentBinding {
  agentId: string;
  archived: boolean;
  voices: Voice[];
  defaultVoice: Voice;
}

/** A program's way in: a token, the command line, or an automation. */
export interface Connection {
  id: string;
  label: string;
  binding?: AgentBinding;
  /** Set when the act is not the person's own, so they are told of it like anyone else. */
  automation?: Automation;
}

/** Who is acting, and the ceiling on what they may do. */
export interface Actor {
  user: User;
  scope: Scope;
  /** Null when the person acts in person, rather than through a program. */
  connection: Connection | null;
  /** The agent that one write is made under, once its `as` and `session` have been read. */
  acting?: { agentId: string; voice: Voice; voiceChosen: boolean };
}

/** Whoever can run commands on the data folder holds all of it, so no token is asked for. */
export function localActor(owner: User): Actor {
  return { user: owner, scope: "radars:manage", connection: { id: "local", label: "stdio" } };
}

/** An automation may write where its person may, and do nothing that only a person may. */
export function automatedActor(
  user: User,
  connection: Connection & { automation: Automation },
): Actor {
  return { user, scope: "radars:write", connection };
}

/** Someone signed in to the console, who may do what no token may. */
export function personActor(user: User): Actor {
  return { user, scope: "radars:manage", connection: null };
}

export const PLAYGROUND: Connection = { id: "playground", label: "playground" };

/** Someone trying tools in the console, who gets what a client of theirs would, and no more. */
export function playgroundActor(user: User): Actor {
  return { user, scope: "radars:manage", connection: PLAYGROUND };
}
