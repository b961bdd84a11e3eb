import { withoutCode } from "../blips/markdown.ts";
import type { Blip } from "../model.ts";
import { endOf, fitsInMarker, type MarkedText, parseMarkers } from "./markers.ts";
import { refusal } from "./refusals.ts";

const MATCHES_LISTED = 20;
const NEARBY = 30;

const LINK_TARGET = new RegExp(
  [
    /(?<=\])\((?:[^()\n]|\([^()\n]*\))*\)/, // [text](target "title")
    /(?<=\])\[[^[\]\n]*\]/, // [text][label]
    /^ {0,3}\[[^[\]\n^]+\]:.*/, // [label]: target
    /(?:https?:\/\/|mailto:)[^\s<>[\]|]+/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

/** A charter page, taken apart to be quoted from. */
export interface Page extends MarkedText {
  blip: Blip;
  /** The written text, with what cannot be quoted filled by a character that no quote holds. */
  quotable: string;
}

export interface Passage {
  page: Page;
  start: number;
  quote: string;
}

/** Which of a page's repeats is meant, and how many the caller counted there. */
export interface Choice {
  occurrence?: number;
  seen?: number;
}

export function asPage(blip: Blip): Page {
  const text = parseMarkers(blip.body);
  const quotable = withoutCode(text.written).replace(LINK_TARGET, (target) =>
    "`".repeat(target.length),
  );
  return { ...text, blip, quotable };
}

/** Matches are counted in the written text, so that markers never renumber them. */
export function findPassages(pages: Page[], quote: string): Passage[] {
  if (!fitsInMarker(quote)) {
    throw refusal(
      "quote_not_found",
      "A quote is words from one line, without square brackets, pipes or backticks: quote a shorter part",
    );
  }
  return pages.flatMap((page) => {
    const found: Passage[] = [];
    let start = page.quotable.indexOf(quote);
    while (start >= 0) {
      found.push({ page, start, quote });
      start = page.quotable.indexOf(quote, start + quote.length);
    }
    return found;
  });
}

/** `matches` is not empty. */
export function choosePassage(matches: Passage[], { occurrence, seen }: Choice): Passage {
  const chosen = matches[occurrence ?? 0];
  if (!chosen || (seen !== undefined && seen !== matches.length)) {
    throw refusal(
      "quote_moved",
      `That page now has ${matches.length} of the quote: read it again, and count occurrence from 0`,
    );
  }
  if (occurrence !== undefined || matches.length === 1) return chosen;
  throw refusal(
    "quote_ambiguous",
    `"${chosen.quote}" occurs ${matches.length} times, so quote more of it or send pageId and occurrence: ${listed(matches)}`,
  );
}

function listed(matches: Passage[]): string {
  const lines = matches.slice(0, MATCHES_LISTED).map((match, index) => {
    const { blip, written } = match.page;
    const occurrence = index - matches.findIndex(({ page }) => page === match.page);
    const nearby = written.slice(Math.max(0, match.start - NEARBY), endOf(match) + NEARBY);
    const page = blip.title ? `${blip.id} "${blip.title}"` : blip.id;
    return `page ${page}, occurrence ${occurrence}, in "${nearby.toWellFormed().replace(/\s+/g, " ")}"`;
  });
  if (matches.length > MATCHES_LISTED) lines.push(`and ${matches.length - MATCHES_LISTED} more`);
  return lines.join("; ");
}
