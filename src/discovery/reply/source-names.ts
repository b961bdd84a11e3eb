import type { Source } from "../../mcp/catalog.ts";
import { compareText, shorten } from "../../platform/text.ts";

const SOURCES_NAMED = 12;
const NAME_LENGTH = 40;

/** Brief, and in an order that does not change, because it is part of the tool list. */
export function nameSources(sources: readonly Pick<Source, "name" | "about">[]): string {
  const names = sources
    .toSorted((a, b) => compareText(a.name, b.name))
    .slice(0, SOURCES_NAMED)
    .map(({ name, about }) => shorten(name, NAME_LENGTH) + (about ? ` (${about})` : ""));
  const rest = sources.length - names.length;
  return (names.join(", ") || "none") + (rest > 0 ? ` and ${rest} more` : "");
}
