import type { SelectQueryBuilder } from "kysely";
import type { Db } from "../../storage/database.ts";
import type { Tables } from "../../storage/tables/index.ts";
import { type Condition, isOneOf, matchesFilter, sourcesOf, where } from "../blips/conditions.ts";
import type { Radar } from "../model.ts";
import { type Criterion, criterionFor, excluding, type RadarField } from "./criteria.ts";
import type { Rule } from "./resolve.ts";
import type { Field } from "./syntax.ts";

/** A compiled search: the blips on these radars that meet every criterion. */
export interface Selection {
  radars: Radar[];
  criteria: Criterion[];
}

/** So many blips are checked and sorted in a few milliseconds. */
const FEW = 2000;

export function radarIdsOf({ radars }: Pick<Selection, "radars">): string[] {
  return radars.map(({ id }) => id);
}

export function select(db: Db, readable: Radar[], rules: Rule[]): Selection {
  const radarRules = rules.filter(({ field }) => isRadarField(field));
  const radars = readable
    .filter(({ filter }) => !filter)
    .filter(({ id }) => radarRules.every(({ keys, excluded }) => keys.includes(id) !== excluded));
  const criteria = rules.flatMap(({ field, keys, excluded }) => {
    if (isRadarField(field)) return [];
    const criterion = criterionFor(db, field, keys, radarIdsOf({ radars }));
    return [excluded ? excluding(criterion) : criterion];
  });
  return { radars, criteria };
}

function isRadarField(field: Field): field is RadarField {
  return field === "in" || field === "topic" || field === "template";
}

/** The part of a selection that a radar shows. */
export function inside(db: Db, { radars, criteria }: Selection, { id, filter }: Radar): Selection {
  const sourceIds = filter ? sourcesOf(filter, radars) : [id];
  const sources = radars.filter((radar) => sourceIds.includes(radar.id));
  if (!filter) return { radars: sources, criteria };
  const shown = matchesFilter(db, filter, sourceIds);
  return { radars: sources, criteria: [...criteria, { holds: shown, lead: shown }] };
}

/** The rest of it. */
export function outside(db: Db, { radars, criteria }: Selection, { id, filter }: Radar): Selection {
  if (!filter) return { radars: radars.filter((radar) => radar.id !== id), criteria };
  const shown = matchesFilter(db, filter, sourcesOf(filter, radars));
  return { radars, criteria: [...criteria, excluding({ holds: shown })] };
}

/** The selection as a condition that is checked on every blip of its radars. */
export function scan(selection: Selection): Condition {
  const checks = selection.criteria.map(({ holds }) => holds);
  return where.and([isOneOf("radarId", radarIdsOf(selection)), ...checks]);
}

/**
 * The selection as a condition that starts from an index, if it has one to start from. Neither
 * planner knows how rare a value is on these radars, so each listing is tried for being short.
 */
export async function shortcut(selection: Selection): Promise<Condition | undefined> {
  const { radars, criteria } = selection;
  if (radars.length === 0) return where.lit(false);
  for (const { listing } of criteria) {
    const rows = await listing?.limit(FEW + 1).execute();
    if (!rows || rows.length > FEW) continue;
    const ids = rows.map(({ id }) => id);
    return ids.length > 0
      ? where.and([where("blips.id", "in", ids), scan(selection)])
      : where.lit(false);
  }
  const leader = criteria.find(({ lead }) => lead);
  if (!leader?.lead) return undefined;
  const others = criteria.filter((criterion) => criterion !== leader);
  return where.and([leader.lead, scan({ radars, criteria: others })]);
}

type CountedTables = Tables & { blips: Tables["blipCounts"] };

/** The rows of `blipCounts` that may hold selected blips. It takes their name, for the criteria. */
export function groupsOf(
  db: Db,
  { radars, criteria }: Selection,
): SelectQueryBuilder<CountedTables, "blips", object> {
  const counted = criteria.filter((criterion) => criterion.counted);
  return db.selectFrom("blipCounts as blips").where(scan({ radars, criteria: counted }));
}
