import { type RawBuilder, sql } from "kysely";
import type { Radar } from "../model.ts";
import { laneIdsOf, TEMPLATES } from "../radars/templates.ts";

/** Blips sort by rank, which comes from their pin and lane, then by a time, then by id. */
export interface Order {
  name: string;
  pinsFirst: boolean;
  /** Blips in none of these follow them all. */
  laneIds: string[];
  time: "createdAt" | "updatedAt";
  direction: "asc" | "desc";
}

const NEWEST_FIRST: Order = {
  name: "captured",
  pinsFirst: true,
  laneIds: [],
  time: "createdAt",
  direction: "desc",
};

export const OLDEST_UPDATE_FIRST: Order = {
  name: "updated",
  pinsFirst: false,
  laneIds: [],
  time: "updatedAt",
  direction: "asc",
};

export function orderOf(radar: Radar): Order {
  const name = TEMPLATES[radar.template].order;
  if (radar.filter || name === "captured") return NEWEST_FIRST;
  const direction = name === "queue" ? "asc" : "desc";
  return { ...NEWEST_FIRST, name, laneIds: laneIdsOf(radar), direction };
}

/** More than any radar has lanes. */
const UNPINNED = 100;

export function rankOf(order: Order, blip: { pinned: boolean; status: string }): number {
  const lane = order.laneIds.indexOf(blip.status);
  return (
    (order.pinsFirst && !blip.pinned ? UNPINNED : 0) + (lane < 0 ? order.laneIds.length : lane)
  );
}

/** `rankOf`, over the table `blips`. */
export function rankColumn({ pinsFirst, laneIds }: Order): RawBuilder<number> {
  const pin = sql`case when pinned then 0 else ${sql.lit(pinsFirst ? UNPINNED : 0)} end`;
  if (laneIds.length === 0) return sql`(${pin})`;
  const lanes = laneIds.map((id, index) => sql`when ${id} then ${sql.lit(index)}`);
  const others = sql.lit(laneIds.length);
  return sql`(${pin} + case status ${sql.join(lanes, sql` `)} else ${others} end)`;
}
