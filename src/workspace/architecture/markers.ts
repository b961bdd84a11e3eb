import { withoutCode } from "../blips/markdown.ts";

/** One ADR's wording for a passage. */
export interface Rewording {
  adrId: string;
  with: string;
}

export interface Marker {
  /** Where the quote starts in the written text. */
  start: number;
  quote: string;
  /** Oldest first. */
  rewordings: Rewording[];
}

/** A body taken apart: its text without the markers' syntax, and the markers in order. */
export interface MarkedText {
  written: string;
  markers: Marker[];
}

// Each repeat stops where another marker or group could begin, so no text is scanned twice over.
const QUOTE = /[^[\]|`\r\n]+/;
const GROUP =
  /\{adr=([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}) with="((?:[^\\"|\r\n]|\\[\\"|])*)"\}/g;
const MARKER = new RegExp(`:amend\\[(${QUOTE.source})\\]((?:${GROUP.source})+)`, "g");

export function fitsInMarker(quote: string): boolean {
  return quote.trim() !== "" && QUOTE.exec(quote)?.[0] === quote;
}

export function parseMarkers(body: string): MarkedText {
  // A backtick in a replacement must neither open nor close code in the text around it.
  const prose = withoutCode(body.replace(MARKER, (marker) => ":".repeat(marker.length)));
  const markers: Marker[] = [];
  let removed = 0;
  const written = body.replace(MARKER, (source, quote: string, groups: string, _id, _with, at) => {
    if (prose[at] !== ":") return source;
    markers.push({ start: at - removed, quote, rewordings: parseGroups(groups) });
    removed += source.length - quote.length;
    return quote;
  });
  return { written, markers };
}

function parseGroups(groups: string): Rewording[] {
  return [...groups.matchAll(GROUP)].map(([, adrId = "", escaped = ""]) => ({
    adrId,
    with: escaped.replace(/\\(.)/g, "$1"),
  }));
}

export function sourceOf({ quote, rewordings }: Marker): string {
  const groups = rewordings.map(
    ({ adrId, with: text }) => `{adr=${adrId} with="${text.replace(/[\\"|]/g, "\\$&")}"}`,
  );
  return `:amend[${quote}]${groups.join("")}`;
}

export function endOf({ start, quote }: Pick<Marker, "start" | "quote">): number {
  return start + quote.length;
}

/** The text with each marker shown as `show` has it. `sourceOf` gives the body back. */
export function render({ written, markers }: MarkedText, show: (marker: Marker) => string): string {
  let text = "";
  let from = 0;
  for (const marker of markers) {
    text += written.slice(from, marker.start) + show(marker);
    from = endOf(marker);
  }
  return text + written.slice(from);
}
