import { type RawBuilder, sql } from "kysely";
import { type Db, dialectOf, type Tx } from "../database.ts";
import type { Phrase, TextQuery } from "./query.ts";
import { termsOf } from "./terms.ts";

/** Weightiest first. */
const FIELDS = ["title", "tags", "url", "body"] as const;
export type TextField = (typeof FIELDS)[number];

type Condition = RawBuilder<boolean>;

/** Replaces what a blip is found by. A phrase never spans two of a field's texts. */
export async function indexText(
  tx: Tx,
  blipId: string,
  texts: Record<TextField, (string | null)[]>,
): Promise<void> {
  const stored = (field: TextField): string =>
    texts[field].map((text) => spaced(termsOf(text ?? ""))).join("");
  await tx.deleteFrom("blipTerms").where("blipId", "=", blipId).execute();
  await tx
    .insertInto("blipTerms")
    .values({
      blipId,
      title: stored("title"),
      tags: stored("tags"),
      url: stored("url"),
      body: stored("body"),
    })
    .execute();
}

/**
 * A condition on `blips`. The database's index finds those that hold the words. Word order and
 * negations are then checked on the stored terms, since a tsvector forgets positions in a long
 * text and FTS5 cannot negate alone.
 */
export function matchesText(db: Db, query: TextQuery): Condition {
  if (query.length === 0) return sql`false`;
  const indexed = query.filter(isPositive);
  const checks = query
    .filter((clause) => clause.some(({ negated, terms }) => negated || terms.length > 1))
    .map((clause) => any(clause.map(holdsAnywhere)));

  if (indexed.length === 0) return ownTermsPass(all(checks));
  const found = all([lookUp(db, indexed), ...checks]);
  return sql`blips.id in (select "blipId" from "blipTerms" where ${found})`;
}

/** Whether the index can find the matches, which it cannot when every clause has a negation. */
export function isIndexed(query: TextQuery): boolean {
  return query.length === 0 || query.some(isPositive);
}

/** `matchesText` without the index, for when something else has already left few blips. */
export function holdsText(query: TextQuery): Condition {
  if (query.length === 0) return sql`false`;
  return ownTermsPass(all(query.map((clause) => any(clause.map(holdsAnywhere)))));
}

function isPositive(clause: Phrase[]): boolean {
  return clause.every(({ negated }) => !negated);
}

/** A condition on `blips`, for ranking: that this field holds something that the query asks for. */
export function matchesInField(field: TextField, query: TextQuery): Condition {
  const wanted = query.flat().filter(({ negated }) => !negated);
  if (wanted.length === 0) return sql`false`;
  return ownTermsPass(any(wanted.map(({ terms }) => holds(field, terms))));
}

/** Terms hold no quote, and none of LIKE's wildcards. */
function lookUp(db: Db, clauses: TextQuery): Condition {
  const spell = (quote: string, and: string, or: string): string => {
    const allOf = ({ terms }: Phrase): string =>
      `(${terms.map((term) => quote + term + quote).join(and)})`;
    return clauses.map((clause) => `(${clause.map(allOf).join(or)})`).join(and);
  };
  return dialectOf(db).name === "postgres"
    ? sql`vector @@ ${spell("'", " & ", " | ")}::tsquery`
    : sql`"blipTerms".id in (select rowid from "blipIndex"(${spell('"', " AND ", " OR ")}))`;
}

function ownTermsPass(check: Condition): Condition {
  return sql`(select ${check} from "blipTerms" where "blipId" = blips.id)`;
}

function holdsAnywhere({ terms, negated }: Phrase): Condition {
  const somewhere = any(FIELDS.map((field) => holds(field, terms)));
  return negated ? sql`not ${somewhere}` : somewhere;
}

function holds(field: TextField, terms: string[]): Condition {
  return sql`${sql.ref(`blipTerms.${field}`)} like ${`%${spaced(terms)}%`}`;
}

function spaced(terms: string[]): string {
  return ` ${terms.join(" ")} `;
}

function all(conditions: Condition[]): Condition {
  return sql`(${sql.join(conditions, sql` and `)})`;
}

function any(conditions: Condition[]): Condition {
  return sql`(${sql.join(conditions, sql` or `)})`;
}
