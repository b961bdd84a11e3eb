import { z } from "zod";
import { BODY_LENGTH, TITLE_LENGTH } from "../blips/fields.ts";
import { defineTool } from "../define-tool.ts";
import { radarId, uuid } from "../fields.ts";
import * as decisions from "./decisions.ts";
import * as elements from "./elements.ts";
import { presentAdr, presentBoundary, presentContract } from "./presenter.ts";
import * as reading from "./read.ts";
import * as tracing from "./trace.ts";

const title = z.string().trim().min(1).max(TITLE_LENGTH);
const body = z.string().max(BODY_LENGTH).optional();
const listedId = uuid.describe("From read_architecture.");

const anchor = z.strictObject({
  quote: z.string().min(1).max(400).describe("Exact, from one line of the written view."),
  with: z
    .string()
    .max(600)
    .refine((text) => !/[\r\n]/.test(text), "must be one line"),
  pageId: uuid.optional(),
  occurrence: z.int().min(0).optional().describe("Which repeat on pageId."),
  seen: z.int().min(1).optional().describe("How many repeats."),
});

export const readArchitecture = defineTool({
  name: "read_architecture",
  description:
    "Read an architecture radar: its charter pages, and an index of its ADRs (decision records), " +
    "boundaries and contracts. Gives their ids.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    radarId,
    view: z.enum(reading.VIEWS).default("amended").describe("source shows amendment markers."),
    pages: z.array(uuid).max(50).optional().describe("Only these charter pages."),
    outline: z.boolean().optional().describe("Headings only."),
    boundary: uuid.optional().describe("Only it and its neighbours."),
  }),
  examples: [
    "show me the system design as it stands today",
    "what does our architecture document say about storage",
    "list the design decisions we have made and those still open",
    "which services and interfaces make up the system",
    "give me the table of contents of the charter",
    "how is our software put together",
    "give me the big picture of the platform's design",
    "which technical proposals are awaiting a decision",
  ],
  handler: (input, context) => reading.readArchitecture(context, input),
});

export const proposeAdr = defineTool({
  name: "propose_adr",
  description:
    "Open a numbered ADR on an architecture radar. Once decide_adr accepts it, each anchor " +
    "rewords a charter passage. Ids come from read_architecture.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    radarId,
    title,
    rationale: z.string().min(1).max(20_000),
    anchors: z.array(anchor).max(10).optional(),
    amends: z.array(uuid).max(10).optional().describe("Boundaries and contracts."),
    supersedes: uuid.optional().describe("An accepted ADR."),
  }),
  examples: [
    "propose that we switch to a different database",
    "write up an architecture decision record for review",
    "suggest a change to the wording of the design document",
    "draft a design decision that replaces the earlier one",
    "open an RFC about splitting the billing service",
    "create a new ADR",
    "I think we should change how the system is built",
    "put a technical decision up for discussion",
    "make the case for adopting a message queue",
  ],
  async handler(input, context) {
    const adr = await decisions.proposeAdr(context, input);
    return { adr: presentAdr(adr), anchors: adr.anchors };
  },
});

export const decideAdr = defineTool({
  name: "decide_adr",
  description:
    "Accept or reject a proposed ADR, or repeal an accepted one. None can be undone. " +
    "Accepting amends the charter and repeals the ADR it supersedes.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ adrId: listedId, decision: z.enum(decisions.DECISIONS) }),
  examples: [
    "approve that design proposal",
    "turn down the proposed architecture change",
    "we agreed on the decision record, ratify it",
    "withdraw a design decision that no longer holds",
    "sign off on the RFC",
    "we're going ahead with that design",
    "the team said no to the proposal",
    "overturn a choice we ratified last year",
  ],
  async handler({ adrId, decision }, context) {
    const { adr, filed } = await decisions.decideAdr(context, adrId, decision);
    return { adr: presentAdr(adr), filed };
  },
});

export const upsertBoundary = defineTool({
  name: "upsert_boundary",
  description:
    "Create or change a boundary on an architecture radar: a part of the system, or an external " +
    "one. Matches by id (from read_architecture), else title. Omitted fields stay.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({
    radarId,
    title,
    id: uuid.optional(),
    owns: z.array(z.string().trim().min(1).max(200)).max(100).optional(),
    body,
    external: z.boolean().optional(),
  }),
  examples: [
    "add a service to the system map",
    "record which folders and tables this module owns",
    "note the payment provider as a third-party dependency",
    "rename a component in the architecture",
    "define a new subsystem and its responsibilities",
    "register a component",
    "we have a new microservice, put it on the map",
    "change what this part of the system is responsible for",
    "mark that vendor as an external system",
  ],
  async handler(input, context) {
    const { boundary, created } = await elements.upsertBoundary(context, input);
    return { boundary: presentBoundary(boundary), created };
  },
});

export const upsertContract = defineTool({
  name: "upsert_contract",
  description:
    "Create or change a contract: the interface between boundaries a and b. " +
    "Matches by id, else title. Ids come from read_architecture.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({
    radarId,
    title,
    a: uuid,
    b: uuid,
    id: uuid.optional(),
    version: z.string().trim().min(1).max(32).optional(),
    body,
  }),
  examples: [
    "document the API between two services",
    "record how the frontend talks to the backend",
    "bump the version of that interface",
    "connect these two components in the system map",
    "describe our integration with the outside provider",
    "define an interface between two modules",
    "write down the protocol that these services share",
    "the schema between them has changed, update the agreement",
    "specify what one component expects of another",
  ],
  async handler(input, context) {
    const { contract, created } = await elements.upsertContract(context, input);
    return { contract: presentContract(contract), created };
  },
});

export const trace = defineTool({
  name: "trace",
  description:
    "Show what one boundary, contract or ADR of an architecture radar is connected to, " +
    "as before changing it.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ id: listedId }),
  examples: [
    "what depends on this service",
    "what would be affected if we changed that interface",
    "which design decisions touched this component",
    "who is on the other side of this API",
    "what did that decision record change, and what replaced it",
    "impact analysis for a component",
    "what breaks if I touch this module",
    "follow the links from that contract",
    "show the upstream and downstream of this boundary",
  ],
  handler: ({ id }, context) => tracing.trace(context, id),
});
