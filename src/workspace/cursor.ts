import { z } from "zod";
import { Refusal } from "../platform/errors.ts";

export const cursor = z.string().max(1024).optional().describe("The last page's nextCursor.");

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** `rows` were fetched with `limit + 1`: the extra one only shows that there is more. */
export function pageOf<Row>(
  rows: Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  if (last === undefined) return { items, nextCursor: null };
  return { items, nextCursor: Buffer.from(JSON.stringify(positionOf(last))).toString("base64url") };
}

/**
 * The position that `pageOf` put in a cursor. A cursor is the caller's input like any other, so
 * `shape` must admit only what the query can take. A literal in it ties a cursor to one listing.
 */
export function readCursor<Position>(
  text: string | undefined,
  shape: z.ZodType<Position>,
): Position | undefined {
  if (!text) return undefined;
  try {
    return shape.parse(JSON.parse(Buffer.from(text, "base64url").toString()));
  } catch {
    throw new Refusal(
      "That cursor is not valid here: pass nextCursor back unchanged with the same filters, or leave it out.",
    );
  }
}
