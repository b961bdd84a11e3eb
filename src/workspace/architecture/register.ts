import type { Db } from "../../storage/database.ts";
import type { Blip } from "../model.ts";
import { labelOf, numberIn, withoutNumber } from "./labels.ts";
import {
  type Adr,
  type AdrLane,
  type Boundary,
  type Contract,
  findElement,
  isAdrLane,
  type Register,
} from "./model.ts";

interface Row extends Pick<Blip, "id" | "title" | "status" | "supersedesId" | "updatedAt"> {
  number: number | null;
  ratifiedAt: number | null;
  external: boolean | null;
  owns: string[] | null;
  a: string | null;
  b: string | null;
  version: string | null;
}

const LANE_RANK: Record<AdrLane, number> = { accepted: 0, repealed: 0, proposed: 1, rejected: 2 };

// A client's request, left from when the radar was a Helpdesk, is no part of its architecture.

/** Three queries, however much the radar holds. */
export async function loadRegister(db: Db, radarId: string): Promise<Register> {
  const rows = await loadRows(db, radarId);
  const boundaries = byId(rows.flatMap(asBoundary));
  const contracts = byId(rows.flatMap((row) => asContract(row, boundaries)));
  const register = { radarId, adrs: byId(adrsAmong(rows)), boundaries, contracts };
  linkSuccessors(register);
  await linkAnchors(db, register);
  await linkAmendments(db, register);
  return register;
}

/** The charter, oldest page first. `ids` narrows it. */
export async function loadPages(db: Db, radarId: string, ids?: string[]): Promise<Blip[]> {
  if (ids?.length === 0) return [];
  const pages = db
    .selectFrom("blips")
    .selectAll()
    .where("radarId", "=", radarId)
    .where("status", "=", "charter")
    .where("clientName", "is", null)
    .orderBy("createdAt")
    .orderBy("id");
  return (ids ? pages.where("id", "in", ids) : pages).execute();
}

function loadRows(db: Db, radarId: string): Promise<Row[]> {
  return db
    .selectFrom("blips")
    .leftJoin("adrs", "adrs.blipId", "blips.id")
    .leftJoin("boundaries", "boundaries.blipId", "blips.id")
    .leftJoin("contracts", "contracts.blipId", "blips.id")
    .select(["id", "title", "status", "supersedesId", "updatedAt", "number", "ratifiedAt"])
    .select(["external", "owns", "a", "b", "version"])
    .where("radarId", "=", radarId)
    .where("clientName", "is", null)
    .orderBy("createdAt")
    .orderBy("id")
    .execute();
}

function byId<Item extends { id: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

function asBoundary({ id, title, updatedAt, external, owns }: Row): Boundary[] {
  if (external === null || owns === null) return [];
  return [{ kind: "boundary", id, title: title ?? "", updatedAt, amendedBy: [], external, owns }];
}

function asContract(row: Row, boundaries: Map<string | null, Boundary>): Contract[] {
  const { id, title, updatedAt, version } = row;
  const a = boundaries.get(row.a);
  const b = boundaries.get(row.b);
  if (!a || !b) return [];
  return [{ kind: "contract", id, title: title ?? "", updatedAt, amendedBy: [], version, a, b }];
}

function adrsAmong(rows: Row[]): Adr[] {
  const taken = new Set(rows.map(({ number }) => number));
  // A record that was written elsewhere keeps the number in its title, unless another has it.
  const claim = (number: number | null): number | null => {
    if (taken.has(number)) return null;
    taken.add(number);
    return number;
  };
  const adrs = rows.flatMap((row) =>
    isAdrLane(row.status) ? asAdr(row, row.status, row.number ?? claim(numberIn(row.title))) : [],
  );
  return adrs.sort(
    (a, b) => LANE_RANK[a.lane] - LANE_RANK[b.lane] || (a.ratifiedAt ?? 0) - (b.ratifiedAt ?? 0),
  );
}

function asAdr(row: Row, lane: AdrLane, number: number | null): Adr {
  const { id, title, ratifiedAt, supersedesId } = row;
  return {
    kind: "adr",
    id,
    number,
    label: labelOf(id, number),
    title: title && withoutNumber(title),
    lane,
    ratifiedAt,
    supersedes: supersedesId,
    supersededBy: null,
    anchors: [],
    amends: [],
  };
}

function linkSuccessors({ adrs }: Register): void {
  for (const { id, lane, supersedes } of adrs.values()) {
    const replaced = supersedes && adrs.get(supersedes);
    if (replaced && (lane === "accepted" || lane === "repealed")) replaced.supersededBy ??= id;
  }
}

async function linkAnchors(db: Db, { radarId, adrs }: Register): Promise<void> {
  const anchors = await db
    .selectFrom("anchors")
    .innerJoin("blips", "blips.id", "adrId")
    .select(["adrId", "pageId", "quote", "with"])
    .where("radarId", "=", radarId)
    .orderBy("position")
    .execute();
  for (const { adrId, ...anchor } of anchors) adrs.get(adrId)?.anchors.push(anchor);
}

async function linkAmendments(db: Db, register: Register): Promise<void> {
  const amendments = await db
    .selectFrom("amendments")
    .innerJoin("blips", "blips.id", "adrId")
    .select(["adrId", "elementId"])
    .where("radarId", "=", register.radarId)
    .orderBy("position")
    .execute();
  for (const { adrId, elementId } of amendments) register.adrs.get(adrId)?.amends.push(elementId);
  for (const adr of register.adrs.values()) {
    for (const id of adr.amends) findElement(register, id)?.amendedBy.push(adr);
  }
}
