import { Refusal } from "../../platform/errors.ts";
import type { Blip, Kind, Radar } from "../model.ts";
import { normalizeTags, TAG_LIMIT } from "../tags.ts";
import type { BlipFields } from "./fields.ts";
import { bareUrl, firstUrlIn, hashtagsIn, headingOf } from "./markdown.ts";

const LONGEST_NOTE = 600;

type Content = Pick<Blip, "kind" | "title" | "body" | "url" | "tags" | "explicitTags">;

/** Outside text has nobody to refuse, so it keeps as many tags as fit. */
export function newContent(radar: Radar, fields: BlipFields, fromOutside: boolean): Content {
  const { body = "" } = fields;
  const url =
    fields.url ?? bareUrl(body) ?? (radar.template === "reading" ? firstUrlIn(body) : null);
  const explicitTags = normalizeTags(fields.tags ?? []);
  const tags = normalizeTags([...explicitTags, ...hashtagsIn(body)]);
  return checked({
    kind: fields.kind ?? kindOf(body, url),
    title: fields.title || headingOf(body),
    body,
    url,
    tags: fromOutside ? tags.slice(0, TAG_LIMIT) : tags,
    explicitTags: explicitTags.slice(0, TAG_LIMIT),
  });
}

/** A title or URL that came from the body follows it. One that was chosen stays. */
export function editedContent(blip: Blip, fields: BlipFields): Content {
  const { body = blip.body } = fields;
  const title = blip.title === headingOf(blip.body) ? headingOf(body) : null;
  const url = blip.url === bareUrl(blip.body) ? bareUrl(body) : null;
  const explicitTags = fields.tags ? normalizeTags(fields.tags) : blip.explicitTags;
  const hashtags = hashtagsIn(body).filter((tag) => body !== blip.body || blip.tags.includes(tag));
  return checked({
    kind: fields.kind ?? blip.kind,
    title: (fields.title ?? title ?? blip.title) || null,
    body,
    url: fields.url === undefined ? (url ?? blip.url) : fields.url,
    tags: normalizeTags([...explicitTags, ...hashtags]),
    explicitTags,
  });
}

function kindOf(body: string, url: string | null): Kind {
  if (url) return "link";
  return body.length > LONGEST_NOTE ? "essay" : "note";
}

function checked(content: Content): Content {
  const { body, title, url, tags } = content;
  if (!body.trim() && !title && !url) {
    throw new Refusal("A blip needs some content: give it a body or a title.");
  }
  if (tags.length > TAG_LIMIT) {
    throw new Refusal(
      `A blip takes at most ${TAG_LIMIT} tags, #hashtags included, and this one would have ${tags.length}.`,
    );
  }
  return content;
}
