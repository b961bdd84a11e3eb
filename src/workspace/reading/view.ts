import { readableRadars } from "../access/readable.ts";
import { settleArchive } from "../blips/archive.ts";
import { type Condition, isOneOf, matchesFilter, sourcesOf } from "../blips/conditions.ts";
import type { Context } from "../context.ts";
import type { Radar } from "../model.ts";

/** The blips that a radar shows one reader: its own or, if it is smart, those of others. */
export interface View {
  radar: Radar;
  sourceIds: string[];
  /** Aged-out blips pass too. */
  shows: Condition;
}

export async function viewOf(context: Context, radar: Radar): Promise<View> {
  const { id, filter } = radar;
  const sourceIds = filter ? sourcesOf(filter, await readableRadars(context)) : [id];
  await settleArchive(context, sourceIds);
  const shows = filter ? matchesFilter(context.db, filter, sourceIds) : isOneOf("radarId", [id]);
  return { radar, sourceIds, shows };
}
