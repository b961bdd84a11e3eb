/** At most `length` UTF-16 units, never ending in half a surrogate pair. */
export function head(text: string, length: number): string {
  if (text.length <= length) return text;
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

/** The first `length` units, with an ellipsis if anything was left out. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}

/** Code-unit order, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
