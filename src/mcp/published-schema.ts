import { z } from "zod";
import type { ToolDefinition } from "./tool.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A zod schema as JSON Schema, less what costs an agent tokens and tells it nothing. */
export function publishedSchema(input: z.ZodObject): ToolDefinition["inputSchema"] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, { io: "input" });
  return trim(schema) as ToolDefinition["inputSchema"];
}

function trim(original: JsonSchema): JsonSchema {
  const schema = { ...foldNullable(original) };
  if (schema.format) delete schema.pattern;
  if (schema.minLength === 1) delete schema.minLength;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  delete schema.propertyNames;

  if (schema.properties) {
    const properties = Object.entries(schema.properties);
    schema.properties = Object.fromEntries(properties.map(([key, sub]) => [key, trimSub(sub)]));
  }
  if (schema.items && !Array.isArray(schema.items)) schema.items = trimSub(schema.items);
  if (schema.additionalProperties)
    schema.additionalProperties = trimSub(schema.additionalProperties);
  if (schema.anyOf) schema.anyOf = schema.anyOf.map(trim);
  if (schema.oneOf) schema.oneOf = schema.oneOf.map(trim);
  return schema;
}

function trimSub(schema: JsonSchema | boolean): JsonSchema | boolean {
  return typeof schema === "boolean" ? schema : trim(schema);
}

/** `anyOf: [X, null]` becomes X with `type: [x, "null"]`. */
function foldNullable(schema: JsonSchema): JsonSchema {
  const { anyOf, ...rest } = schema;
  const [value, alternative] = anyOf ?? [];
  if (anyOf?.length !== 2 || alternative?.type !== "null" || typeof value?.type !== "string") {
    return schema;
  }
  return {
    ...value,
    ...rest,
    type: [value.type, "null"],
    ...(value.enum && { enum: [...value.enum, null] }),
  };
}
