import type { ToolDefinition } from "../../mcp/tool.ts";
import { shorten } from "../../platform/text.ts";

const LINE_LENGTH = 100;

/** A definition as search shows it: all that a correct call needs. */
export function compactDefinition({
  name,
  description,
  inputSchema,
  annotations,
}: ToolDefinition): ToolDefinition & { description: string } {
  const { title: _title, ...hints } = annotations ?? {};
  return { name, description: description ?? "", inputSchema, annotations: hints };
}

/** The start of a description: its first sentence or line, if that is short. */
export function oneLine({ description = "" }: ToolDefinition): string {
  const [first = ""] = description.trim().split(/(?<=[.!?。])\s|\n/, 1);
  return shorten(first.trim(), LINE_LENGTH);
}
