import { z } from "zod";
import { Refusal } from "../../platform/errors.ts";

/** A name that a form sends more than once has a list. */
export type FormValues = Record<string, string | File | (string | File)[] | undefined>;

/** Schemas for what browsers send. Text is plain `z.string()`, and a number `z.coerce.number()`. */
export const field = {
  /** A checkbox or switch, which sends nothing when it is off. */
  checkbox: z.stringbool().default(false),
  /** Undefined when left blank. */
  optional: <Schema extends z.ZodType>(schema: Schema) =>
    z.preprocess((value) => (value === "" ? undefined : value), schema.optional()),
  /** A text area that holds one entry to a line. */
  lines: z.string().transform((text) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
  ),
  /** Checkboxes that share a name. */
  list: <Schema extends z.ZodType>(schema: Schema) =>
    z.preprocess((value) => [value].flat(), z.array(schema)).default([]),
};

export async function parseForm(body: Buffer, contentType: string): Promise<FormValues> {
  const form = await new Response(new Uint8Array(body), {
    headers: { "Content-Type": contentType },
  })
    .formData()
    .catch(() => {
      throw new Refusal("That is not a form.");
    });
  const values: FormValues = Object.create(null);
  for (const [name, sent] of form) {
    const value = typeof sent === "string" ? asTyped(sent) : sent;
    const earlier = values[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else values[name] = earlier === undefined ? value : [earlier, value];
  }
  return values;
}

/** Browsers send each line end as CRLF, and PostgreSQL cannot store a NUL. */
function asTyped(text: string): string {
  return text.replaceAll("\r\n", "\n").replaceAll("\0", "\uFFFD");
}

/** Zod's own messages are for programmers. One that a schema gives comes before these. */
export const inPlainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined || issue.input === "") return "Fill this in.";
  if (issue.code !== "too_big" && issue.code !== "too_small") return "This is not valid.";
  const bound = issue.code === "too_big" ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
  if (issue.origin === "string") return `Use ${bound} characters.`;
  return issue.origin === "array" ? `Choose ${bound}.` : `This must be ${bound}.`;
};
