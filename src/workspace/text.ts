import { normalized } from "../platform/text.ts";

/** With one space for each run of white space and control characters, so it starts no line. */
export function squeezed(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** A name's words in a-z and 0-9, joined by hyphens and cut to `length`. Empty if it has none. */
export function asciiSlug(name: string, length: number): string {
  const unaccented = normalized(name, "NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = unaccented.match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, length).replace(/-$/, "");
}
