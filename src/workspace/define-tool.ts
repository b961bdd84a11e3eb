import type { z } from "zod";
import { type Fault, invalidArguments } from "../mcp/arguments.ts";
import { type DeclaredTool, declareTool, type ToolDeclaration } from "../mcp/define-tool.ts";
import type { Call } from "../mcp/tool.ts";
import type { Context } from "./context.ts";

export type WorkspaceTool = DeclaredTool<Context & Call>;

export function defineTool<Input extends z.ZodObject>(
  declaration: ToolDeclaration<Input, Context & Call>,
): WorkspaceTool {
  return declareTool<Input, Context & Call>({
    ...declaration,
    handler(input, context) {
      const faults = unstorableText(input, []);
      if (faults.length > 0) throw invalidArguments(faults);
      return declaration.handler(input, context);
    },
  });
}

/** PostgreSQL can store neither, so both databases refuse them. */
function unstorableText(value: unknown, path: PropertyKey[]): Fault[] {
  if (typeof value === "string") {
    const storable = value.isWellFormed() && !value.includes("\0");
    return storable ? [] : [{ path, message: "must not hold a NUL character or a lone surrogate" }];
  }
  if (Array.isArray(value)) return value.flatMap((item, i) => unstorableText(item, [...path, i]));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    ...unstorableText(key, path),
    ...unstorableText(item, [...path, key]),
  ]);
}
