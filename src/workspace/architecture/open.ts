import { notFound, type Refusal } from "../../platform/errors.ts";
import type { Db } from "../../storage/database.ts";
import { openRadar } from "../access/readable.ts";
import { loadBlip, openDestination } from "../blips/open.ts";
import type { Context } from "../context.ts";
import type { Blip, Radar } from "../model.ts";
import { type Boundary, type Element, findElement, type Register } from "./model.ts";
import { refusal } from "./refusals.ts";

export function requireArchitecture(radar: Radar): Radar {
  if (radar.template === "architecture") return radar;
  throw refusal(
    "not_architecture",
    `This needs an architecture radar, and that one is a ${radar.template} radar: list_radars finds one by template`,
  );
}

export async function openToRead(context: Context, radarId: string): Promise<Radar> {
  return requireArchitecture(await openRadar(context, radarId));
}

export async function openToWrite(context: Context, radarId: string): Promise<Radar> {
  return requireArchitecture(await openDestination(context, radarId));
}

/** One on another radar reads as missing. */
export async function openOnRadar(db: Db, radarId: string, id: string): Promise<Blip> {
  const blip = await loadBlip(db, id);
  if (blip?.radarId !== radarId) throw notOnRadar("blip");
  return blip;
}

export function notOnRadar(thing: string): Refusal {
  return notFound(`${thing} on this radar`, "read_architecture");
}

export async function openBoundary(db: Db, register: Register, id: string): Promise<Boundary> {
  const boundary = register.boundaries.get(id);
  if (boundary) return boundary;
  await openOnRadar(db, register.radarId, id);
  throw refusal("not_a_boundary", `${id} is not a boundary: read_architecture lists them`);
}

export async function openElement(db: Db, register: Register, id: string): Promise<Element> {
  const element = findElement(register, id);
  if (element) return element;
  await openOnRadar(db, register.radarId, id);
  throw refusal(
    "not_an_element",
    `${id} is neither a boundary nor a contract: amend a charter page through anchors instead`,
  );
}
