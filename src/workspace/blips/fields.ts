import { z } from "zod";
import { kind, state, status, timestamp, uuid } from "../fields.ts";
import { tags } from "../tags.ts";
import { uploads } from "./attachments.ts";

export const TITLE_LENGTH = 300;
export const BODY_LENGTH = 100_000;

export const webUrl = z
  .string()
  .trim()
  .max(2048)
  .refine(
    (url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url),
    "must be an http or https URL",
  );

const blipFields = z
  .object({
    body: z.string().max(BODY_LENGTH).describe("Markdown."),
    title: z.string().trim().max(TITLE_LENGTH),
    url: webUrl.nullable(),
    kind,
    state,
    status: status.nullable().describe("A lane id. Sets the state too."),
    supersedes: uuid
      .nullable()
      .describe("A blip on the same radar that this replaces, from read_radar."),
    tags,
    pinned: z.boolean(),
    dueAt: timestamp.nullable().describe("With a UTC offset. Sets no reminder."),
  })
  .partial();

export const newBlipFields = blipFields.extend({ attachments: uploads.optional() });

export const blipChanges = blipFields.extend({
  emailNotes: z.string().max(10_000).optional().describe("Notes on an email, whose body is fixed."),
});

export type BlipFields = z.output<typeof blipFields>;
export type NewBlipFields = z.output<typeof newBlipFields>;
export type BlipChanges = z.output<typeof blipChanges>;
