import { z } from "zod";
import { anyObject, clearableText, kind, state, uuid } from "../fields.ts";
import { normalizeTags, tags } from "../tags.ts";
import { configChanges } from "./lanes.ts";
import { TEMPLATE_IDS } from "./templates.ts";
import { themeChanges } from "./theme.ts";

// biome-ignore format: a word list
export const accent = z.enum([
  "ember", "citrus", "honey", "cherry", "coral", "bubblegum", "rust", "clay", "sand", "cocoa",
  "moss", "pine", "jade", "olive", "lagoon", "sky", "cobalt", "denim", "orchid", "lilac", "plum",
  "indigo", "slate", "ash", "graphite", "midnight",
]);

// biome-ignore format: a word list
export const glyph = z.enum([
  "radar", "target", "compass", "sparkles", "flame", "zap", "orbit", "telescope", "lightbulb",
  "brain", "book", "quote", "puzzle", "scroll", "glasses", "message", "wrench", "hammer", "rocket",
  "code", "cpu", "blocks", "pen", "flask", "coffee", "heart", "house", "gift", "dumbbell", "basket",
  "dog", "utensils", "leaf", "mountain", "sun", "moon", "waves", "tent", "map", "plane", "camera",
  "music", "film", "gamepad", "mic", "palette", "tv", "headphones",
]);

export const radarName = z.string().trim().min(1).max(120);
export const template = z.enum(TEMPLATE_IDS);

export const smartFilter = z.strictObject({
  tags: tags
    .min(1)
    .transform(normalizeTags)
    .refine((kept) => kept.length > 0, "must include a tag with a letter or digit"),
  match: z.enum(["any", "all"]).default("any"),
  states: z.array(state).transform(distinct).optional(),
  kinds: z.array(kind).transform(distinct).optional(),
  radarIds: z
    .array(uuid)
    .max(64)
    .transform(distinct)
    .optional()
    .describe("Only these, from list_radars."),
  q: z.string().trim().max(200).optional().describe("Free text."),
});

function distinct<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

export const radarSettings = z
  .object({
    name: radarName,
    tagline: clearableText(300),
    description: clearableText(2000),
    accent: z.string().pipe(accent).describe("As in create_radar."),
    glyph: z.string().pipe(glyph).describe("As in create_radar."),
    template,
    templateConfig: anyObject
      .pipe(configChanges)
      .describe("grouping (none, day), collapseDone, and set_radar_lanes' lanes, defaultStatus."),
    theme: anyObject.pipe(themeChanges).describe("set_radar_theme's keys."),
    topicId: uuid.nullable().describe("From list_topics; null ungroups."),
    commentsEnabled: z.boolean(),
    reactionsEnabled: z.boolean(),
    archiveAfterDays: z
      .int()
      .min(0)
      .max(3650)
      .nullable()
      .describe("Until closed blips age out. Null is 30, 0 never."),
  })
  .partial();

export const radarChanges = radarSettings.extend({
  archived: z.boolean().optional(),
  filter: anyObject.pipe(smartFilter).optional().describe("As in create_smart_radar."),
});
export type RadarChanges = z.output<typeof radarChanges>;
