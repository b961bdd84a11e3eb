import { SaxesParser } from "saxes";
import { Refusal } from "../../platform/errors.ts";

const DEPTH_LIMIT = 48;
const ENTRY_LIMIT = 20_000;

type Format = "rss" | "atom";

const FORMAT_BY_ROOT = new Map<string, Format>([
  ["rss", "rss"],
  ["feed", "atom"],
]);

/**
 * Which format a document is, if it is well-formed and within the limits. The feed parser forgives
 * nearly anything, and would read half a download as a whole feed.
 */
export function checkXml(xml: string): Format {
  const parser = new SaxesParser();
  let format: Format | undefined;
  let [depth, entries] = [0, 0];

  parser.on("doctype", (declaration) => {
    if (/^\s*html/i.test(declaration)) throw notAFeed();
    throw new Refusal("The feed has a DTD, which is not allowed.");
  });
  parser.on("opentag", ({ name }) => {
    const localName = name.slice(name.indexOf(":") + 1);
    format ??= FORMAT_BY_ROOT.get(localName);
    if (!format) throw notAFeed();
    if (++depth > DEPTH_LIMIT) throw new Refusal(`The feed nests over ${DEPTH_LIMIT} levels deep.`);
    if (/^(item|entry)$/i.test(localName) && ++entries > ENTRY_LIMIT) {
      throw new Refusal("The feed has over 20,000 entries.");
    }
  });
  parser.on("closetag", () => depth--);
  parser.on("error", ({ message }) => {
    throw format ? new Refusal(`The feed is not well-formed XML, at ${message}`) : notAFeed();
  });

  parser.write(xml).close();
  if (!format) throw notAFeed();
  return format;
}

export function notAFeed(): Refusal {
  return new Refusal("That address does not serve an RSS 2.0 or Atom feed.");
}
