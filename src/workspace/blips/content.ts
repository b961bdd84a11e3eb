import { Refusal } from "../../platform/errors.ts";
import type { Blip, Kind, Radar } from "../model.ts";
import { normalizeTags, TAG_LIMIT } from "../tags.ts";
import { essenceOf, type Upload } from "./attachments.ts";
import type { BlipFields, NewBlipFields } from "./fields.ts";
import { bareUrl, firstUrlIn, hashtagsIn, headingOf } from "./markdown.ts";

const LONGEST_NOTE = 600;

type Content = Pick<
  Blip,
  "kind" | "title" | "body" | "url" | "tags" | "explicitTags" | "attachmentCount"
>;

/** Outside text has nobody to refuse, so it keeps as many tags as fit. */
export function newContent(radar: Radar, fields: NewBlipFields, fromOutside: boolean): Content {
  const { body = "", attachments = [] } = fields;
  const url =
    fields.url ?? bareUrl(body) ?? (radar.template === "reading" ? firstUrlIn(body) : null);
  const explicitTags = normalizeTags(fields.tags ?? []);
  const tags = normalizeTags([...explicitTags, ...hashtagsIn(body)]);
  return checked({
    kind: fields.kind ?? kindOf(body, url, attachments),
    title: fields.title || headingOf(body),
    body,
    url,
    tags: fromOutside ? tags.slice(0, TAG_LIMIT) : tags,
    explicitTags: explicitTags.slice(0, TAG_LIMIT),
    attachmentCount: attachments.length,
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
    attachmentCount: blip.attachmentCount,
  });
}

function kindOf(body: string, url: string | null, attachments: Upload[]): Kind {
  const types = attachments.map(({ contentType }) => essenceOf(contentType));
  if (types.length > 0) return types.every((type) => type.startsWith("image/")) ? "image" : "file";
  if (url) return "link";
  return body.length > LONGEST_NOTE ? "essay" : "note";
}

function checked(content: Content): Content {
  const { body, title, url, tags, attachmentCount } = content;
  if (!body.trim() && !title && !url && attachmentCount === 0) {
    throw new Refusal("A blip needs some content: give it a body or a title.");
  }
  if (tags.length > TAG_LIMIT) {
    throw new Refusal(
      `A blip takes at most ${TAG_LIMIT} tags, #hashtags included, and this one would have ${tags.length}.`,
    );
  }
  return content;
}
