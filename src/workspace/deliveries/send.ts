import { createHmac, randomUUID } from "node:crypto";
import { SECOND } from "../../platform/clock.ts";
import type { Workspace } from "../context.ts";
import { type Receiver, secretOf } from "./receivers.ts";

const TIMEOUT = 10 * SECOND;

/** What every event's payload holds. */
export interface Payload {
  id: string;
  event: string;
}

export interface Message {
  eventId: string;
  event: string;
  body: string;
}

export function newEventId(): string {
  return `evt_${randomUUID()}`;
}

export function asMessage(payload: Payload): Message {
  return { eventId: payload.id, event: payload.event, body: JSON.stringify(payload) };
}

/** Answers the response's status. The signature covers the time, so that a replay goes stale. */
export async function sendSigned(
  workspace: Workspace,
  receiver: Receiver,
  { eventId, body, attempt }: Message & { attempt: number },
  signal?: AbortSignal,
): Promise<number> {
  const time = Math.floor(workspace.now() / SECOND);
  const signature = createHmac("sha256", secretOf(workspace, receiver)).update(`${time}.${body}`);
  const headers = {
    "Content-Type": "application/json",
    "X-OMR-Event-Id": eventId,
    "X-OMR-Delivery-Attempt": String(attempt),
    "X-OMR-Signature": `t=${time},v1=${signature.digest("hex")}`,
  };
  const request = { method: "POST", headers, body, timeout: TIMEOUT, signal } as const;
  return (await workspace.web.fetch(receiver.url, request)).status;
}
