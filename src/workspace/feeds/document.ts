import { createHash } from "node:crypto";
import { decodeBuffer } from "encoding-sniffer";
import { type AtomFeed, parseAtomFeed, parseRssFeed } from "feedsmith";
import { textOfHtml } from "../../platform/html-text.ts";
import { asLabel, storable } from "../../platform/text.ts";
import { TITLE_LENGTH, webUrl } from "../blips/fields.ts";
import { checkXml, notAFeed } from "./xml.ts";

export interface FeedDocument {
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
  title?: Text;
  content?: Text;
  date?: string;
}

export function readFeed(bytes: Buffer, url: string, contentType: string | null): FeedDocument {
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(contentType ?? "")?.[1];
  const decoded = decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding: "utf-8" });
  // Templates often leave a blank line before the XML declaration.
  const xml = storable(decoded).trimStart();
  const read = checkXml(xml) === "rss" ? readRss : readAtom;
  try {
    const { title, items } = read(xml);
    return { title: titleOf(title), entries: items.map((item) => toEntry(item, url)) };
  } catch {
    throw notAFeed();
  }
}

function readRss(xml: string): { title?: Text; items: Item[] } {
  const { title, items = [] } = parseRssFeed(xml);
  return {
    title: { value: title },
    items: items.map(({ guid, link, title, content, description, pubDate, dc }) => ({
      id: guid?.value,
      link: link ?? (guid?.isPermaLink === false ? undefined : webUrl.safeParse(guid?.value).data),
      title: { value: title },
      content: { value: content?.encoded ?? description, type: "html" },
      date: pubDate ?? dc?.dates?.[0],
    })),
  };
}

function readAtom(xml: string): { title?: Text; items: Item[] } {
  const { title, entries = [] } = parseAtomFeed(xml);
  return {
    title,
    items: entries.map(({ id, links, title, content, summary, published, updated }) => ({
      id,
      link: links?.find(({ rel = "alternate" }) => rel === "alternate")?.href,
      title,
      content: content?.value ? content : summary,
      date: published ?? updated,
    })),
  };
}

function toEntry({ id, link, title, content, date }: Item, feedUrl: string): Entry {
  const identity = id ?? link ?? JSON.stringify([title?.value, content?.value, date]);
  return {
    key: createHash("sha256").update(identity).digest("base64url"),
    publishedAt: date ? timeOf(date) : null,
    read: () => ({
      title: titleOf(title),
      url: (link && webUrl.safeParse(URL.parse(link, sourceOf(feedUrl))?.href).data) || null,
      text: plain(content),
    }),
  };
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
