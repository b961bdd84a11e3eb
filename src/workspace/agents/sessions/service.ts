import { randomUUID } from "node:crypto";
import { DAY } from "../../../platform/clock.ts";
import { Refusal } from "../../../platform/errors.ts";
import { type Change, type Context, transact } from "../../context.ts";
import { findAgent, isRunnable } from "../access.ts";
import { record } from "../activity/log.ts";
import type { Agent, Session } from "../model.ts";

export const IDLE_LIMIT = 7 * DAY;

interface Opening {
  harness: string | null;
  workspace: string | null;
  version: number;
}

export async function openSession(
  change: Change,
  { id: agentId }: Agent,
  { harness, workspace, version }: Opening,
): Promise<Session> {
  const { db, actor, now } = change;
  const session = {
    id: randomUUID(),
    agentId,
    userId: actor.user.id,
    connectionId: actor.connection?.id ?? null,
    harness,
    activeAt: now(),
  };
  await db.insertInto("agentSessions").values(session).execute();
  const summary = version ? `Loaded with prompt version ${version}` : "Loaded without a prompt";
  await record(change, { agentId, kind: "session", summary, workspace, version }, session);
  return session;
}

export function agentOfSession(context: Context, id: string): Promise<string> {
  return transact(context, async (change) => (await resumeSession(change, id)).agentId);
}

/** The session that a write names, refreshed, if this connection may still use it. */
async function resumeSession(change: Change, id: string): Promise<Session> {
  const { db, actor, now } = change;
  const session = await db
    .updateTable("agentSessions")
    .set({ activeAt: now() })
    .where("id", "=", id)
    .where("userId", "=", actor.user.id)
    .where("activeAt", ">", now() - IDLE_LIMIT)
    .returningAll()
    .executeTakeFirst();
  if (!session || session.connectionId !== (actor.connection?.id ?? null)) {
    throw new Refusal(
      "That session is unknown, expired or from another connection: call load_agent again.",
    );
  }
  const agent = await findAgent(change, session.agentId);
  if (agent && isRunnable(agent)) return session;
  throw new Refusal(
    "That session's agent is archived or no longer shared with you: call load_agent again for one that list_agents shows.",
  );
}

/** For a write whose session, of any agent, only says where it came from. */
export async function optionalSession(change: Change, id?: string): Promise<Session | undefined> {
  return id === undefined ? undefined : resumeSession(change, id);
}

/** For a write that a connection may make only while it runs this very agent. */
export async function sessionOf(
  change: Change,
  agent: Agent,
  id?: string,
): Promise<Session | undefined> {
  const session = await optionalSession(change, id);
  if (session ? session.agentId === agent.id : !change.actor.connection) return session;
  throw new Refusal(`That needs a session of ${agent.slug} itself: call load_agent for it.`);
}
