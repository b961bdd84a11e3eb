import { STATES } from "../model.ts";
import type { Directory } from "./directory.ts";
import type { Field, Problem, Token } from "./syntax.ts";
import { type Reading, readValue } from "./values.ts";

const MOST_TOKENS = 32;
const MOST_ALTERNATIVES = 32;

export const COMBINATION_RULES = [
  "Different filters must all hold, and so must every word.",
  "Repeated in:, topic:, from:, template:, kind: and is:<state> mean any of them.",
  "Repeated tag: and has: mean all of them.",
  "The last one wins for each date filter, for is:pinned or unpinned, and for is:archived or live.",
  "a|b means either. A leading - or not: excludes the whole filter, and every exclusion applies.",
];

/** A blip passes if it has any of the keys or, when excluded, none. All rules must be passed. */
export interface Rule {
  field: Field;
  keys: string[];
  excluded: boolean;
}

/** How a token was understood, for the caller to check. */
interface FilterReport {
  field: Field;
  raw: string;
  resolved: boolean;
  label: string | null;
}

export interface Resolution {
  rules: Rule[];
  filters: FilterReport[];
  problems: Problem[];
}

export function resolveTokens(tokens: Token[], directory: Directory, now: number): Resolution {
  const { rules, filters, problems }: Resolution = { rules: [], filters: [], problems: [] };
  for (const token of tokens) {
    const { field, raw, values, excluded } = token;
    const place = filters.filter((earlier) => earlier.field === field).length + 1;
    const readings =
      overLimit(token, place) ?? values.map((value) => readValue(field, value, directory, now));
    const faults = readings.filter((reading) => "message" in reading);
    const meanings = readings.filter((reading) => "keys" in reading);
    const resolved = faults.length === 0;
    const label = resolved ? meanings.flatMap(({ labels }) => labels).join(", ") : null;

    rules.push({ field, excluded, keys: meanings.flatMap(({ keys }) => keys) });
    filters.push({ field, raw, resolved, label });
    problems.push(...faults.map((fault) => ({ raw, ...fault })));
  }
  return { rules: combine(rules), filters, problems };
}

function overLimit({ field, values }: Token, place: number): Reading[] | undefined {
  if (place > MOST_TOKENS) {
    return [{ message: `A search takes at most ${MOST_TOKENS} ${field}: filters.` }];
  }
  if (values.length > MOST_ALTERNATIVES) {
    return [{ message: `A filter takes at most ${MOST_ALTERNATIVES} alternatives.` }];
  }
  return undefined;
}

/** Applies `COMBINATION_RULES`: rules about one subject widen or replace each other. */
function combine(rules: Rule[]): Rule[] {
  const bySubject = new Map<string | Rule, Rule>();
  for (const rule of rules) {
    const { subject, widens } = repetitionOf(rule);
    const earlier = widens ? (bySubject.get(subject)?.keys ?? []) : [];
    bySubject.set(subject, { ...rule, keys: [...new Set([...earlier, ...rule.keys])] });
  }
  return [...bySubject.values()];
}

/** A rule that is its own subject stands beside all others. */
function repetitionOf(rule: Rule): { subject: string | Rule; widens?: boolean } {
  const { field, keys, excluded } = rule;
  if (excluded || field === "tag" || field === "has") return { subject: rule };
  if (field !== "is") {
    return { subject: field, widens: !["after", "before", "touched", "stale"].includes(field) };
  }
  const within = (words: readonly string[]): boolean => keys.every((key) => words.includes(key));
  if (within(STATES)) return { subject: "state", widens: true };
  if (within(["pinned", "unpinned"])) return { subject: "pin" };
  return { subject: within(["archived", "live"]) ? "archive" : rule };
}
