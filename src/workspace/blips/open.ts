import { notFound, Refusal } from "../../platform/errors.ts";
import type { Db } from "../../storage/database.ts";
import { type ReadableRadar, type Role, requireRole } from "../access/policy.ts";
import { findRadar, openRadar } from "../access/readable.ts";
import type { Context } from "../context.ts";
import type { Blip } from "../model.ts";

export interface ReadableBlip {
  blip: Blip;
  radar: ReadableRadar;
}

/** Checks no access. */
export function loadBlip(db: Db, id: string): Promise<Blip | undefined> {
  return db.selectFrom("blips").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function findBlip(context: Context, id: string): Promise<ReadableBlip | undefined> {
  const blip = await loadBlip(context.db, id);
  const radar = blip && (await findRadar(context, blip.radarId));
  return blip && radar && { blip, radar };
}

/** The blip that an argument names, if the actor has this role on its radar. */
export async function openBlip(
  context: Context,
  id: string,
  needed: Role = "viewer",
): Promise<ReadableBlip> {
  const found = await findBlip(context, id);
  if (!found) throw notFound("blip", "read_radar or search_blips");
  requireRole(context, found.radar, needed);
  return found;
}

/** A radar that the actor may put blips on. */
export async function openDestination(context: Context, id: string): Promise<ReadableRadar> {
  const radar = await openRadar(context, id, "editor");
  if (!radar.filter) return radar;
  throw new Refusal(
    "A smart radar holds no blips of its own: use a standard radar, with tags that its filter matches.",
  );
}
