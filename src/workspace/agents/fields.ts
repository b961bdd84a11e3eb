import { z } from "zod";
import { uuid } from "../fields.ts";
import { MEMORY_TYPES } from "./model.ts";

export const KEY_LENGTH = 64;
export const MEMORY_LIMIT = 2000;
export const MEMORY_LENGTH = 64_000;
export const BRIEF_LIMIT = 20;
const BRIEF_BYTES = 16_384;

/** A refinement and not a pattern, which would cost tokens in every schema that holds a key. */
export const key = z
  .string()
  .refine(
    (text) => text.length <= KEY_LENGTH && /^(?!-)[a-z0-9-]+(?<!-)$/.test(text),
    `must be 1 to ${KEY_LENGTH} of a-z, 0-9 and -, with no hyphen at either end`,
  );
export const newKey = key.describe("kebab-case.");

export const agent = z.string().describe("Id, slug or ref from list_agents.");
export const session = uuid.describe("From load_agent.");

/** Both databases take this much in an integer column. */
const counter = z.int().refine((count) => count < 2 ** 31, "is too large");
export const version = counter.min(1);
export const revision = counter.min(0);

function written(text: z.ZodString): z.ZodString {
  return text.refine((value) => value.trim() !== "", "must not be blank");
}

export const note = z.string().trim().max(500);
export const harness = z.string().trim().min(1).max(40);
const prompt = z.string().max(128_000);
export const addendum = z.string().max(8000);
export const promptBody = written(prompt);
export const summary = z.string().trim().min(1).max(200);
export const memoryType = z.enum(MEMORY_TYPES);
export const memoryBody = written(z.string().max(MEMORY_LENGTH));
export const briefBody = written(z.string()).refine(
  (text) => Buffer.byteLength(text) <= BRIEF_BYTES,
  `must have at most ${BRIEF_BYTES} bytes of UTF-8`,
);

/** Checked against the harness's own keys and values, which explains more than a schema could. */
export const settings = z.record(z.string(), z.unknown());

export const identity = z.object({
  name: z.string().trim().min(1).max(80),
  slug: newKey.optional(),
  description: z.string().trim().max(8000).optional(),
  prompt: prompt.optional(),
  primaryHarness: harness.optional(),
});
export type Identity = z.output<typeof identity>;
