import { type SelectQueryBuilder, sql } from "kysely";
import type { Db } from "../../storage/database.ts";
import { holdsText, isIndexed, matchesText } from "../../storage/full-text/index.ts";
import type { TextQuery } from "../../storage/full-text/query.ts";
import type { Tables } from "../../storage/tables/index.ts";
import { type Condition, carriesAnyTag, isOneOf, where } from "../blips/conditions.ts";
import type { Field } from "./syntax.ts";

/** The fields that say which radars to search. The others test each blip. */
export type RadarField = Extract<Field, "in" | "topic" | "template">;

/** Something that a blip must satisfy, and the shortcuts to the blips that do. */
export interface Criterion {
  /** Cheap to check on one blip. */
  holds: Condition;
  /** Whether it reads only columns that `blipCounts` has too. */
  counted?: boolean;
  /** Lists the blips that pass from an index, and can be stopped early. */
  listing?: SelectQueryBuilder<Tables, never, { id: string }>;
  /** The same as `holds`, in a form that the database can start from. */
  lead?: Condition;
}

export function criterionFor(
  db: Db,
  field: Exclude<Field, RadarField>,
  keys: string[],
  radarIds: string[],
): Criterion {
  const anyOf = (test: (key: string) => Condition): Condition => where.or(keys.map(test));
  switch (field) {
    case "is":
      return { holds: anyOf(is), counted: true };
    case "tag":
      return tagged(db, keys, radarIds);
    case "has":
      return { holds: anyOf(has) };
    case "kind":
      return { holds: isOneOf("kind", keys) };
    case "from":
      return { holds: where("blips.authorId", "in", keys) };
    case "after":
      return { holds: anyOf((date) => where("blips.createdAt", ">=", Date.parse(date))) };
    case "before":
      return { holds: anyOf((date) => where("blips.createdAt", "<", Date.parse(date))) };
    case "touched":
      return { holds: anyOf((date) => where("blips.activeAt", ">=", Date.parse(date))) };
    case "stale":
      return { holds: anyOf((date) => where("blips.activeAt", "<", Date.parse(date))) };
  }
}

/** Unlike SQL's NOT, this passes a blip for which the test is null, as one without an author. */
export function excluding({ holds, counted }: Criterion): Criterion {
  return { holds: sql`(${holds}) is not true`, counted };
}

export function containing(db: Db, text: TextQuery): Criterion {
  return { holds: holdsText(text), lead: isIndexed(text) ? matchesText(db, text) : undefined };
}

function tagged(db: Db, tags: string[], radarIds: string[]): Criterion {
  const uses = db.selectFrom("blipTags").select("blipId as id").where("tag", "in", tags);
  return {
    holds: where.exists(uses.where("blipId", "=", sql.ref<string>("blips.id"))),
    listing: uses.where("radarId", "in", radarIds),
    lead: carriesAnyTag(tags, radarIds),
  };
}

function is(word: string): Condition {
  if (word === "pinned" || word === "unpinned")
    return where("blips.pinned", "=", word === "pinned");
  if (word === "archived" || word === "live") return where("blips.aged", "=", word === "archived");
  return isOneOf("state", [word]);
}

function has(thing: string): Condition {
  if (thing === "comment") return where("blips.commentCount", ">", 0);
  if (thing === "link") {
    const inBody = ["%http://_%", "%https://_%", "%mailto:_%"].map((pattern) =>
      where(where.fn("lower", ["blips.body"]), "like", pattern),
    );
    return where.or([where("blips.url", "is not", null), ...inBody]);
  }
  return where("blips.attachmentCount", ">", 0);
}
