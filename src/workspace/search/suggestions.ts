import { sql } from "kysely";
import { compareText } from "../../platform/text.ts";
import { readableRadars } from "../access/readable.ts";
import type { Context } from "../context.ts";
import { directoryOf } from "./directory.ts";
import { groupsOf, select } from "./selection.ts";
import { VOCABULARY } from "./values.ts";

export async function suggestionsFor(context: Context): Promise<object> {
  const { db } = context;
  const { radars, topics, people } = await directoryOf(context, await readableRadars(context));
  const everything = select(db, radars, []);
  const { blips } = await groupsOf(db, everything)
    .select(sql<number>`coalesce(sum(count), 0)`.as("blips"))
    .executeTakeFirstOrThrow();
  return {
    radars: byName(everything.radars).map(({ id, name, slug }) => ({ id, name, slug })),
    topics: byName(topics).map(({ id, name, slug }) => ({ id, name, slug })),
    people: byName(people).map(({ id, name, email }) => ({ id, name, email })),
    corpus: { radars: everything.radars.length, blips },
    values: VOCABULARY,
  };
}

const alphabet = new Intl.Collator("en");

export function byName<Item extends { id: string; name: string }>(items: Item[]): Item[] {
  return items.toSorted((a, b) => alphabet.compare(a.name, b.name) || compareText(a.id, b.id));
}
