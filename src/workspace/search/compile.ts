import { parseText } from "../../storage/full-text/query.ts";
import { openRadar, readableRadars } from "../access/readable.ts";
import { settleArchive } from "../blips/archive.ts";
import { where } from "../blips/conditions.ts";
import type { Context } from "../context.ts";
import type { Kind, State } from "../model.ts";
import { containing } from "./criteria.ts";
import { directoryOf } from "./directory.ts";
import { type Ranking, RECENT, relevanceTo } from "./ranking.ts";
import { COMBINATION_RULES, type FilterReport, resolveTokens } from "./resolve.ts";
import { inside, radarIdsOf, type Selection, select } from "./selection.ts";
import { type Field, type Problem, parseQuery, type Token } from "./syntax.ts";

export interface SearchTerms {
  query?: string;
  radarId?: string;
  tag?: string;
  state?: State;
  kind?: Kind;
  status?: string;
}

/** A search as one caller's access resolves it. If it has problems, it selects nothing. */
export interface Search {
  selection: Selection;
  ranking: Ranking;
  text: string;
  filters: FilterReport[];
  problems: Problem[];
}

/** Call it outside any transaction. Relative dates count from `asOf`. */
export async function compileSearch(
  context: Context,
  terms: SearchTerms,
  asOf: number,
): Promise<Search> {
  const { db } = context;
  const only = terms.radarId === undefined ? undefined : await openRadar(context, terms.radarId);
  const directory = await directoryOf(context, await readableRadars(context));
  const { text, tokens, problems: strays } = parseQuery(terms.query ?? "");
  const resolution = resolveTokens([...tokens, ...extraTokens(terms)], directory, asOf);
  const problems = [...strays, ...resolution.problems];
  const words = text ? parseText(text) : undefined;

  const { radars, criteria } = select(
    db,
    problems.length > 0 ? [] : directory.radars,
    resolution.rules,
  );
  // First, because words narrow a search more often than a tag that many blips carry.
  if (words) criteria.unshift(containing(db, words));
  if (terms.status)
    criteria.push({ holds: where("blips.status", "=", terms.status), counted: true });
  const selection = only ? inside(db, { radars, criteria }, only) : { radars, criteria };

  if (tokens.some(({ field }) => field === "is"))
    await settleArchive(context, radarIdsOf(selection));
  const ranking = words ? relevanceTo(words) : RECENT;
  return { selection, ranking, text, filters: resolution.filters, problems };
}

function extraTokens({ tag, state, kind }: SearchTerms): Token[] {
  const token = (field: Field, value: string | undefined): Token[] =>
    value ? [{ raw: `${field}:${value}`, field, values: [value], excluded: false }] : [];
  return [...token("tag", tag), ...token("is", state), ...token("kind", kind)];
}

/** What every answer says about how its query was read. */
export function explain({ selection, ranking, filters }: Search): object {
  return {
    filters,
    ranking: ranking.name,
    combinationRules: COMBINATION_RULES,
    radarsSearched: selection.radars.length,
  };
}
