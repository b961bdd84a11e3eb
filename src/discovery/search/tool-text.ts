import type { CatalogTool } from "../../mcp/tool.ts";
import { head } from "../../platform/text.ts";
import { splitName } from "./words.ts";

/** Past this, a text is a manual, and indexing more of it would only blur the tool. */
const LONGEST_FIELD = 4000;

/** What search reads of a tool. Names are split into words. */
export interface ToolText {
  name: string;
  source: string;
  /** Empty unless it says something that the name does not. */
  title: string;
  description: string;
  parameters: string;
  examples: readonly string[];
}

export function toolText(
  { definition, originalName, examples }: Omit<CatalogTool, "run">,
  sourceName: string,
): ToolText {
  const { name, title, description = "", inputSchema } = definition;
  const ownName = splitName(originalName ?? name);
  const addsWords = title && splitName(title).toLowerCase() !== ownName.toLowerCase();
  return {
    name: head(ownName, LONGEST_FIELD),
    source: splitName(sourceName),
    title: addsWords ? head(title, LONGEST_FIELD) : "",
    description: head(description.trim(), LONGEST_FIELD),
    parameters: head(describeParameters(inputSchema.properties ?? {}), LONGEST_FIELD),
    examples,
  };
}

/** Up to the first full stop or line end. */
export function firstSentence(text: string): string {
  return text.split(/(?<=[.!?])\s|(?<=。)|\n/, 1)[0] ?? "";
}

function describeParameters(properties: Record<string, { description?: unknown }>): string {
  return Object.entries(properties)
    .map(([name, { description }]) =>
      typeof description === "string" ? `${splitName(name)}: ${description}` : splitName(name),
    )
    .join("; ");
}
