import type { CatalogTool } from "../../mcp/tool.ts";

const NAME_LIKE = /`?[\p{L}\p{N}_][\p{L}\p{N}_.-]*/gu;

/** Finds the tools that a query names, by their listed name or by their own server's. */
export class ToolNames {
  readonly #listed = new Map<string, number[]>();
  readonly #original = new Map<string, number[]>();
  readonly #exact = new Map<string, number>();

  add({ definition, originalName }: CatalogTool, position: number): void {
    this.#exact.set(definition.name, position);
    add(this.#listed, definition.name, position);
    if (originalName) add(this.#original, originalName, position);
  }

  positionOf(listedName: string): number | undefined {
    return this.#exact.get(listedName);
  }

  /** By position: 2 for a listed name, which is unique, and 1 for one that servers may share. */
  namedIn(query: string): Map<number, number> {
    const named = new Map<number, number>();
    for (const name of possibleNames(query)) {
      for (const position of this.#original.get(name) ?? [])
        named.set(position, named.get(position) ?? 1);
      for (const position of this.#listed.get(name) ?? []) named.set(position, 2);
    }
    return named;
  }
}

/**
 * A plain word is a name only when it stands alone, is in backticks or is called a tool: "drop the
 * table" does not ask for the tool `drop`.
 */
function possibleNames(query: string): string[] {
  const words = query.match(NAME_LIKE) ?? [];
  const names = words.flatMap((word, i) => {
    const name = word.replace(/^`|\.$/g, "");
    const isIdentifier = /[_.-]|\p{Ll}\p{Lu}/u.test(name);
    const isPointedAt = word.startsWith("`") || words[i + 1]?.toLowerCase() === "tool";
    return isIdentifier || isPointedAt || words.length === 1 ? [name] : [];
  });
  return [query.trim(), ...names].map((name) => name.toLowerCase());
}

function add(index: Map<string, number[]>, name: string, position: number): void {
  const positions = index.get(name.toLowerCase());
  if (positions) positions.push(position);
  else index.set(name.toLowerCase(), [position]);
}
