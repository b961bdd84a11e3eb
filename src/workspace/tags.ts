import { z } from "zod";
import { head, normalized } from "../platform/text.ts";

export const TAG_LIMIT = 24;
const TAG_LENGTH = 48;

export const tag = z.string().max(TAG_LENGTH);
export const tags = z.array(tag).max(TAG_LIMIT);

/** Lowercase words joined by hyphens. Empty if the text has no letter or digit. */
export function normalizeTag(text: string): string {
  // A combining mark belongs to its letter: many scripts write their vowels so.
  const words = normalized(text.toLowerCase(), "NFC").match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return head(words?.join("-") ?? "", TAG_LENGTH).replace(/-$/, "");
}

/** In their first order, without repeats or empty ones. */
export function normalizeTags(texts: readonly string[]): string[] {
  return [...new Set(texts.map(normalizeTag))].filter(Boolean);
}
