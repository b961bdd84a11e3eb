import { createHash } from "node:crypto";
import { type AtomFeed, parseAtomFeed, parseRssFeed } from "feedsmith";
import { decodeBody } from "../../platform/charset.ts";
import { textOfHtml } from "../../platform/html-text.ts";
import { asLabel, storable } from "../../platform/text.ts";
import { TITLE_LENGTH, webUrl } from "../blips/fields.ts";
import { checkXml, notAFeed } from "./xml.ts";

interface FeedDocument {
  title: string | null;
  /** In the feed's own order. */
  entries: Entry[];
}

export interface Entry {
  /** The same at every poll. */
  key: string;
  publishedAt: number | null;
  /** Put off, because most entries of most polls are not imported. */
  read(): { title: string | null; url: string | null; text: string };
}

type Text = Pick<AtomFeed.Content, "value" | "type">;

/** What the two formats have in common. */
interface Item {
  id?: string;
  link?: string;
  /** The `xml:base` of the document's root, and then its own. */
  bases: (string | undefined)[];
  title?: Text;
  content?: Text;
  summary?: Text;
  date?: string;
}

export function readFeed(bytes: Buffer, url: string, contentType: string | null): FeedDocument {
  // Templates often leave a blank line before the XML declaration.
  const xml = storable(decodeBody(bytes, contentType, "markup")).trimStart();
  const read = checkXml(xml) === "rss" ? readRss : readAtom;
  try {
    const { title, items } = read(xml);
    return { title: titleOf(title), entries: items.map((item) => toEntry(item, url)) };
  } catch {
    throw notAFeed();
  }
}

function readRss(source: string): { title?: Text; items: Item[] } {
  const { title, items = [], xml: root } = parseRssFeed(source);
  return {
    title: withoutMarkup(title),
    items: items.map(({ guid, link, title, content, description, pubDate, dc, xml }) => ({
      id: guid?.value,
      link: link ?? (guid?.isPermaLink === false ? undefined : webUrl.safeParse(guid?.value).data),
      bases: [root?.base, xml?.base],
      title: withoutMarkup(title),
      content: textOrHtml(content?.encoded),
      summary: textOrHtml(description),
      date: pubDate ?? dc?.dates?.[0],
    })),
  };
}

/** RSS leaves open what is HTML. A title keeps its angle brackets, but often has entities left. */
function withoutMarkup(text = ""): Text {
  const escaped = text.replace(/&(?!#?\w+;)/g, "&amp;").replaceAll("<", "&lt;");
  return { value: escaped.replace(/\r?\n/g, "<br>"), type: "html" };
}

/** Without any tag it is plain text, whose line breaks count. */
function textOrHtml(text = ""): Text {
  return /<[a-z!/]/i.test(text) ? { value: text, type: "html" } : withoutMarkup(text);
}

function readAtom(source: string): { title?: Text; items: Item[] } {
  const { title, entries = [], xml: root } = parseAtomFeed(source);
  return {
    title,
    items: entries.map(({ id, links, title, content, summary, published, updated, xml }) => ({
      id,
      link: links?.find(({ rel = "alternate" }) => rel === "alternate")?.href,
      bases: [root?.base, xml?.base],
      title,
      content,
      summary,
      date: published ?? updated,
    })),
  };
}

function toEntry({ id, link, bases, title, content, summary, date }: Item, feedUrl: string): Entry {
  const text = content?.value || summary?.value;
  const identity = id ?? link ?? JSON.stringify([title?.value, text, date]);
  return {
    key: createHash("sha256").update(identity).digest("base64url"),
    publishedAt: date ? timeOf(date) : null,
    read: () => ({
      title: titleOf(title),
      url: link ? resolveLink(link, bases, feedUrl) : null,
      text: plain(content) || plain(summary),
    }),
  };
}

/** Each base is relative to the one before it. A malformed one is passed over. */
function resolveLink(link: string, bases: Item["bases"], feedUrl: string): string | null {
  let start = sourceOf(feedUrl);
  for (const base of bases) start = URL.parse(base ?? "", start)?.href ?? start;
  return webUrl.safeParse(URL.parse(link, start)?.href).data ?? null;
}

/** A feed's URL as others may see it: its query may hold a secret. */
export function sourceOf(feedUrl: string): string {
  const { origin, pathname } = new URL(feedUrl);
  return origin + pathname;
}

/** A zone that RFC 5322 does not name, such as CEST, is read as UTC, as it asks. */
function timeOf(date: string): number | null {
  return Date.parse(date) || Date.parse(date.replace(/ [A-Z]{1,5}$/, " GMT")) || null;
}

function titleOf(text: Text | undefined): string | null {
  return asLabel(plain(text), TITLE_LENGTH);
}

function plain({ value = "", type = "text" }: Text = {}): string {
  return storable(type.includes("html") ? textOfHtml(value) : value.replaceAll("\r\n", "\n"));
}
