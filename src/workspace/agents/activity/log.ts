import { randomUUID } from "node:crypto";
import { DAY, HOUR, MINUTE } from "../../../platform/clock.ts";
import { Refusal } from "../../../platform/errors.ts";
import type { Change } from "../../context.ts";
import type { AgentEvent, Session } from "../model.ts";
import { provenanceOf } from "../provenance.ts";

export const CHANGES_SHOWN = 50;

type Entry = Pick<AgentEvent, "agentId" | "kind" | "summary"> & Partial<AgentEvent>;

interface Rate {
  uses: number;
  window: number;
  per: "agentId" | "sessionId";
  words: string;
}

/** These hold for connections. A person, and an import, are not counted. */
const RATES: Partial<Record<AgentEvent["kind"], Rate>> = {
  memory: { uses: 120, window: HOUR, per: "sessionId", words: "memory changes a session an hour" },
  prompt: { uses: 20, window: DAY, per: "agentId", words: "prompt versions an agent a day" },
  brief: { uses: 40, window: DAY, per: "agentId", words: "brief changes an agent a day" },
};

/** Adds to an agent's history. Past a rate it refuses, which undoes the change being recorded. */
export async function record(change: Change, entry: Entry, session?: Session): Promise<void> {
  const event: AgentEvent = {
    id: randomUUID(),
    at: change.now(),
    sessionId: session?.id ?? null,
    workspace: null,
    version: null,
    note: null,
    memoryChanges: [],
    brief: null,
    ...provenanceOf(change, session),
    ...entry,
  };
  const rate = RATES[event.kind];
  if (rate && event.source === "agent") await requireRoom(change, event, rate);
  await change.db
    .insertInto("agentEvents")
    .values({
      ...event,
      memoryChanges: JSON.stringify(event.memoryChanges.slice(0, CHANGES_SHOWN)),
      brief: event.brief && JSON.stringify(event.brief),
    })
    .execute();
}

async function requireRoom({ db }: Change, event: AgentEvent, rate: Rate): Promise<void> {
  const nextToLapse = await db
    .selectFrom("agentEvents")
    .select("at")
    .where(rate.per, "=", event[rate.per])
    .where("kind", "=", event.kind)
    .where("source", "=", "agent")
    .where("at", ">", event.at - rate.window)
    .orderBy("at", "desc")
    .limit(1)
    .offset(rate.uses - 1)
    .executeTakeFirst();
  if (!nextToLapse) return;
  const minutes = Math.ceil((nextToLapse.at + rate.window - event.at) / MINUTE);
  throw new Refusal(`The limit is ${rate.uses} ${rate.words}: try again in ${minutes} min.`);
}
