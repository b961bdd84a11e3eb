import type { ToolDefinition } from "../../mcp/tool.ts";
import type { Gateway } from "../gateways.ts";

export type Policy = Pick<Gateway, "access" | "allow" | "deny">;

/** What the policy needs to know of a tool. */
export interface JudgedTool {
  definition: Pick<ToolDefinition, "name" | "annotations">;
  originalName?: string;
}

export type Exclusion = "denied" | "not allowed" | "not read-only" | "destructive";

/** Why the policy hides this tool of that source, if it does. */
export function exclusionOf(
  { access, allow, deny }: Policy,
  source: string,
  tool: JudgedTool,
): Exclusion | undefined {
  const names = (pattern: string): boolean => namesTool(pattern, source, tool);
  if (deny.some(names)) return "denied";
  if (allow.length > 0 && !allow.some(names)) return "not allowed";

  // In MCP a tool that says nothing may write, and may destroy.
  const { readOnlyHint = false, destructiveHint = true } = tool.definition.annotations ?? {};
  if (access === "all" || readOnlyHint) return undefined;
  if (access === "read-only") return "not read-only";
  return destructiveHint ? "destructive" : undefined;
}

/** Whether some tool of that source, whose names are not known yet, might be allowed. */
export function mayAllowAny({ allow }: Policy, source: string): boolean {
  const prefix = `${source}__`.toLowerCase();
  const fits = (pattern: string): boolean => {
    const [start = "", ...rest] = pattern.toLowerCase().split("*");
    return start.startsWith(prefix) || (rest.length > 0 && prefix.startsWith(start));
  };
  return allow.length === 0 || allow.some(fits);
}

/** `<source>__<its own name>` counts too, so that a tool listed under an alias cannot slip by. */
export function namesTool(pattern: string, source: string, tool: JudgedTool): boolean {
  const { name } = tool.definition;
  return matches(pattern, name) || matches(pattern, `${source}__${tool.originalName ?? name}`);
}

/** `*` stands for any text. Not a regular expression, which many stars would make crawl. */
function matches(pattern: string, name: string): boolean {
  const text = name.toLowerCase();
  const [first = "", ...inner] = pattern.toLowerCase().split("*");
  const last = inner.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of inner) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.slice(from).endsWith(last);
}
