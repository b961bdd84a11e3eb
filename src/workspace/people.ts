import type { Db } from "../storage/database.ts";
import type { Person } from "./access/readable.ts";

/** For bylines, where the id of a removed account is null. */
export async function peopleById(
  db: Db,
  ids: (string | null)[],
): Promise<Map<string | null, Person>> {
  const known = [...new Set(ids)].filter((id) => id !== null);
  if (known.length === 0) return new Map();
  const people = await db
    .selectFrom("users")
    .select(["id", "name", "email"])
    .where("id", "in", known)
    .execute();
  return new Map(people.map((person) => [person.id, person]));
}
