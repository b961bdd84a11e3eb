import { normalized } from "../../platform/text.ts";
import type { Db } from "../../storage/database.ts";
import { capture } from "../blips/capture.ts";
import { edit } from "../blips/edit.ts";
import { type Change, type Context, transact } from "../context.ts";
import type { Blip, Radar } from "../model.ts";
import { requireSameMarkers } from "./marker-lock.ts";
import { type Boundary, type Contract, type Element, type Register, seamsOf } from "./model.ts";
import { openBoundary, openOnRadar, openToWrite } from "./open.ts";
import { refusal } from "./refusals.ts";
import { loadRegister } from "./register.ts";

interface ElementFields {
  radarId: string;
  id?: string;
  title: string;
  body?: string;
}

export function upsertBoundary(
  context: Context,
  input: ElementFields & { owns?: string[]; external?: boolean },
): Promise<{ boundary: Boundary; created: boolean }> {
  return transact(context, async (change) => {
    const { db } = change;
    const radar = await openToWrite(change, input.radarId);
    const register = await loadRegister(db, radar.id);
    const known = input.id
      ? await openBoundary(db, register, input.id)
      : findByTitle(register.boundaries, input.title);
    const { external = known?.external ?? false, owns = known?.owns ?? [] } = input;
    if (known && external) requireNoOutsideSeam(register, known);

    const blip = await saveElement(change, radar, "boundary", known, input);
    const row = { external, owns: JSON.stringify(owns) };
    await db
      .insertInto("boundaries")
      .values({ blipId: blip.id, ...row })
      .onConflict((conflict) => conflict.column("blipId").doUpdateSet(row))
      .execute();
    const boundary: Boundary = { kind: "boundary", ...partOf(blip, known), external, owns };
    return { boundary, created: !known };
  });
}

export function upsertContract(
  context: Context,
  input: ElementFields & { a: string; b: string; version?: string },
): Promise<{ contract: Contract; created: boolean }> {
  return transact(context, async (change) => {
    const { db } = change;
    const radar = await openToWrite(change, input.radarId);
    const register = await loadRegister(db, radar.id);
    const known = input.id
      ? await openContract(db, register, input.id)
      : findByTitle(register.contracts, input.title);
    const a = await openBoundary(db, register, input.a);
    const b = await openBoundary(db, register, input.b);
    requireSeam(a, b);
    const { version = known?.version ?? null } = input;

    const blip = await saveElement(change, radar, "contract", known, input);
    const row = { a: a.id, b: b.id, version };
    await db
      .insertInto("contracts")
      .values({ blipId: blip.id, ...row })
      .onConflict((conflict) => conflict.column("blipId").doUpdateSet(row))
      .execute();
    const contract: Contract = { kind: "contract", ...partOf(blip, known), version, a, b };
    return { contract, created: !known };
  });
}

/** The upsert tools find an element by its title, so each needs one of its own. */
export function requireOwnTitle(register: Register, { id, kind, title }: Element): void {
  if (!title) throw refusal("title_needed", `A ${kind} is found by its title: give it one`);
  const others = new Map<string, Element>(
    kind === "boundary" ? register.boundaries : register.contracts,
  );
  others.delete(id);
  const holder = findByTitle(others, title);
  if (!holder) return;
  throw refusal("title_taken", `Another ${kind} is called "${holder.title}": choose another title`);
}

function findByTitle<Found extends Element>(
  elements: Map<string, Found>,
  wanted: string,
): Found | undefined {
  const fold = (title: string): string => normalized(title.toLowerCase(), "NFC");
  return [...elements.values()].find(({ title }) => fold(title) === fold(wanted));
}

async function openContract(db: Db, register: Register, id: string): Promise<Contract> {
  const contract = register.contracts.get(id);
  if (contract) return contract;
  await openOnRadar(db, register.radarId, id);
  throw refusal("not_an_element", `${id} is not a contract: read_architecture lists them`);
}

function requireSeam(a: Boundary, b: Boundary): void {
  if (a.id === b.id) {
    throw refusal(
      "same_boundary",
      "A contract joins two boundaries: give different ones as a and b",
    );
  }
  if (a.external && b.external) {
    throw refusal(
      "outside_seam",
      `"${a.title}" and "${b.title}" are both external: one side must be part of this system`,
    );
  }
}

function requireNoOutsideSeam(register: Register, { id }: Boundary): void {
  const seam = seamsOf(register, id).find(({ counterparty }) => counterparty.external);
  if (!seam) return;
  throw refusal(
    "outside_seam",
    `The contract "${seam.contract.title}" would have two external sides: change or delete it first`,
  );
}

async function saveElement(
  change: Change,
  radar: Radar,
  lane: Element["kind"],
  known: Element | undefined,
  { title, body }: ElementFields,
): Promise<Blip> {
  if (known) {
    return edit(change, await openOnRadar(change.db, radar.id, known.id), radar, { title, body });
  }
  // The template's rules close this lane to everyone else.
  const blip = await capture({ ...change, templateRules: {} }, radar, {
    title,
    body,
    status: lane,
  });
  await requireSameMarkers(change.db, blip, "");
  return blip;
}

function partOf(
  { id, title, updatedAt }: Blip,
  known: Element | undefined,
): Pick<Element, "id" | "title" | "updatedAt" | "amendedBy"> {
  return { id, title: title ?? "", updatedAt, amendedBy: known?.amendedBy ?? [] };
}
