import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { uuid } from "../fields.ts";
import { deliveryLog, pauseDelivery } from "./delivery.ts";
import { unenrolRadar } from "./enrolments.ts";
import * as integrations from "./integrations.ts";

const fromList = uuid.describe("From list_integrations.");

export const listIntegrations = defineTool({
  name: "list_integrations",
  description:
    "List your client portals: the Helpdesk radars that each reaches, and when its token was " +
    "used and expires. Only a person can connect one.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({}),
  examples: [
    "which customer portals are connected",
    "what outside systems can file support tickets",
    "when does the portal's credential expire",
    "which helpdesks can the client site reach",
    "is the support site still using its old token",
    "list the helpdesk integrations",
    "which client apps are hooked up to our support desk",
    "when did the portal last call us",
    "show the ticketing connections",
  ],
  handler: async (_input, context) => ({
    integrations: await integrations.listIntegrations(context),
  }),
});

export const listIntegrationDeliveries = defineTool({
  name: "list_integration_deliveries",
  description:
    "Debug the events pushed to a client portal: whether paused, how many wait, recent attempts.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ integrationId: fromList }),
  examples: [
    "why is the customer portal not seeing ticket updates",
    "how many events are waiting for the support site",
    "show the push log of the helpdesk integration",
    "is delivery to the portal paused",
    "what error did the client site answer",
    "get a client portal's delivery attempts",
    "did our reply reach the customer's system",
    "are helpdesk events failing",
    "check the backlog of updates for the portal",
  ],
  handler: (input, context) => deliveryLog(context, input.integrationId),
});

export const pauseIntegrationDelivery = defineTool({
  name: "pause_integration_delivery",
  description:
    "Stop pushing events to a client portal. They stay queued until a person resumes delivery.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ integrationId: fromList }),
  examples: [
    "hold ticket updates to the customer portal",
    "the support site is down for maintenance, stop pushing to it",
    "suspend the helpdesk integration's events for now",
    "queue the portal's notifications instead of sending them",
    "we are flooding the client site, pause it",
    "pause a helpdesk integration",
    "freeze outgoing updates to the client's system",
    "put portal delivery on hold",
    "their ticketing app is broken, hold our events",
  ],
  handler: (input, context) => pauseDelivery(context, input.integrationId),
});

export const unenrollHelpdeskRadar = defineTool({
  name: "unenroll_helpdesk_radar",
  description:
    "Cut a client portal off from one Helpdesk radar. Its requests stay. Only a person can " +
    "reconnect it.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: true },
  input: z.object({ integrationId: fromList, radarId: fromList }),
  examples: [
    "disconnect this helpdesk from the customer portal",
    "stop clients filing tickets on that board",
    "that customer left, take their support queue off the site",
    "remove the portal's access to this service desk",
    "unlink the support board from the integration",
    "unenrol a radar from a portal",
    "this queue should no longer take requests from the client app",
    "detach the ticket board from their system",
    "take this desk out of the helpdesk integration",
  ],
  handler: (input, context) => unenrolRadar(context, input.integrationId, input.radarId),
});
