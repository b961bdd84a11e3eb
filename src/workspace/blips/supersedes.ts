import { notFound, Refusal } from "../../platform/errors.ts";
import type { Db } from "../../storage/database.ts";
import type { Change } from "../context.ts";
import type { Blip, Radar } from "../model.ts";
import { fenceIfClients } from "./client-text.ts";
import { loadBlip } from "./open.ts";
import { place } from "./placement.ts";
import { saveBlip } from "./store.ts";

/** The blip that `successorId` may replace. One on another radar reads as missing. */
export async function openReplaced(
  db: Db,
  radar: Radar,
  successorId: string,
  id: string,
): Promise<Blip> {
  const replaced = await loadBlip(db, id);
  if (replaced?.radarId !== radar.id)
    throw notFound("blip to supersede on this radar", "read_radar");
  if (await descendsFrom(db, id, successorId)) {
    throw new Refusal("A blip cannot supersede itself, directly or through others.");
  }
  return replaced;
}

/** A decision log files what was replaced. Other templates only record the link. */
export async function retireReplaced(change: Change, radar: Radar, replaced: Blip): Promise<void> {
  if (radar.template !== "decisions") return;
  await saveBlip(change, replaced, place(radar, replaced, { status: "superseded" }));
}

/** For a blip that is leaving its radar. */
export async function unlinkSuccessors(change: Change, { id }: Blip): Promise<void> {
  const successors = await change.db
    .selectFrom("blips")
    .selectAll()
    .where("supersedesId", "=", id)
    .execute();
  for (const successor of successors) await saveBlip(change, successor, { supersedesId: null });
}

export type Successor = Pick<Blip, "id" | "title">;

/** By the id of the blip replaced. Where several replace one, the newest counts. */
export async function successorsOf(db: Db, ids: string[]): Promise<Map<string | null, Successor>> {
  const rows = await db
    .selectFrom("blips")
    .select(["id", "title", "clientName", "supersedesId"])
    .where("supersedesId", "in", ids)
    .orderBy("createdAt")
    .orderBy("id")
    .execute();
  return new Map(
    rows.map((row) => [row.supersedesId, { id: row.id, title: fenceIfClients(row, row.title) }]),
  );
}

async function descendsFrom(db: Db, id: string, ancestorId: string): Promise<boolean> {
  const ancestor = await db
    .withRecursive("line", (query) =>
      query
        .selectFrom("blips")
        .select(["id", "supersedesId"])
        .where("id", "=", id)
        .union(
          query
            .selectFrom("line")
            .innerJoin("blips", "blips.id", "line.supersedesId")
            .select(["blips.id", "blips.supersedesId"]),
        ),
    )
    .selectFrom("line")
    .select("id")
    .where("id", "=", ancestorId)
    .executeTakeFirst();
  return ancestor !== undefined;
}
