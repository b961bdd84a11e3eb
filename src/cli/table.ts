import { shorten } from "../platform/text.ts";

const LONGEST_LAST_CELL = 70;

/** Aligned columns, a row to a line. Control characters go, since a terminal would obey them. */
export function table(headings: string[], rows: string[][]): string {
  const cells = [headings, ...rows].map((row) =>
    row.map((cell) => cell.replace(/[\p{Cc}\s]+/gu, " ").trim()),
  );
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const fit = (cell: string, column: number): string =>
    column === headings.length - 1
      ? shorten(cell, LONGEST_LAST_CELL)
      : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(fit).join("  ").trimEnd()).join("\n");
}
