import type { Db } from "../storage/database.ts";
import type { Person } from "./access/readable.ts";

/** Looks up the authors of many rows at once. A row whose account was removed has none. */
export async function authorsById(
  db: Db,
  rows: { authorId: string | null }[],
): Promise<Map<string | null, Person>> {
  const ids = [...new Set(rows.flatMap(({ authorId }) => authorId ?? []))];
  if (ids.length === 0) return new Map();
  const people = await db
    .selectFrom("users")
    .select(["id", "name", "email"])
    .where("id", "in", ids)
    .execute();
  return new Map(people.map((person) => [person.id, person]));
}
