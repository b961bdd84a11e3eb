import { normalizeTags } from "../tags.ts";
import { TITLE_LENGTH, webUrl } from "./fields.ts";

/** Neither a space nor part of a word, so what follows hidden code starts no hashtag. */
const FILLER = "`";

/** The text with its fenced blocks and code spans blanked out. Offsets stay as they were. */
export function withoutCode(markdown: string): string {
  return withoutFences(markdown)
    .split(/(\n[ \t\r]*\n)/)
    .map(withoutSpans)
    .join("");
}

export function withoutFences(markdown: string): string {
  let open: string | undefined;
  const lines = markdown.split("\n").map((line) => {
    const [, fence, rest = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!open && (!fence || rest.includes("`"))) return line;
    if (!open) open = fence;
    else if (fence?.startsWith(open) && !rest.trim()) open = undefined;
    return " ".repeat(line.length);
  });
  return lines.join("\n");
}

/** A span runs from some backticks to the next run of as many. Without one, they are text. */
function withoutSpans(paragraph: string): string {
  const parts = paragraph.split(/(`+)/);
  const lastOfEach = new Map(parts.map((part, index) => [part, index]));
  let open: string | undefined;
  const shown = parts.map((part, index) => {
    if (part === open) open = undefined;
    else if (open) return FILLER.repeat(part.length);
    else if (part.startsWith("`") && lastOfEach.get(part) !== index) open = part;
    return part;
  });
  return shown.join("");
}

export function hashtagsIn(markdown: string): string[] {
  const candidates = withoutCode(markdown).match(/(?<!\S)#[\p{L}\p{N}\p{M}_-]+/gu) ?? [];
  return normalizeTags(candidates.filter((candidate) => /\p{L}/u.test(candidate)));
}

/** The heading on the first line, if it is short enough for a title. */
export function headingOf(markdown: string): string | null {
  const [, line = ""] = /^#{1,6}[ \t](.*)/.exec(markdown.trimStart()) ?? [];
  const heading = line
    .trim()
    .replace(/(?<!\S)#+$/, "")
    .trim();
  return heading && heading.length <= TITLE_LENGTH ? heading : null;
}

/** The text itself, if it is nothing but a URL. */
export function bareUrl(text: string): string | null {
  return /\s/.test(text.trim()) ? null : (webUrl.safeParse(text).data ?? null);
}

/** Brackets belong to a URL only in pairs, and punctuation at its end is the sentence's. */
export function firstUrlIn(markdown: string): string | null {
  const [url = ""] = /https?:\/\/(?:[^\s<>"`()[\]]|\([^\s()]*\))+/i.exec(markdown) ?? [];
  return bareUrl(url.replace(/(?<![.,;:!?'*])[.,;:!?'*]+$/, ""));
}
