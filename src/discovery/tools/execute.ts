import { z } from "zod";
import { type DeclaredTool, declareTool, RawResult } from "../../mcp/define-tool.ts";
import { type Arguments, errorResult, type ToolResult, textOf } from "../../mcp/tool.ts";
import { Refusal } from "../../platform/errors.ts";
import { rememberUse } from "../remembering.ts";
import { isAlwaysListed, type RadarCall, runnable, runOwnTool } from "../visit.ts";
import { radarReadResult } from "./read-result.ts";

const EXPECTED_SHAPE = 'must be a JSON object such as {"field":"value"}';
const MISPLACED = 'Put the tool\'s own arguments under "arguments".';

/** Some models can send a free-form object only as a string of JSON. */
function parseIfText(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return value.trim() === "" ? {} : JSON.parse(value);
  } catch {
    return value;
  }
}

const toolArguments = z
  .unknown()
  .transform((value) => parseIfText(value) ?? {})
  .pipe(z.record(z.string(), z.unknown(), EXPECTED_SHAPE))
  .optional()
  // Without `additionalProperties`, a model that decodes strictly can only ever send {}.
  .meta({ type: "object", additionalProperties: true });

const declared = declareTool({
  name: "radar_execute_tool",
  description: "Run a tool found by radar_search, with arguments that fit its inputSchema.",
  scope: "radars:read",
  // It can run anything, so it declares the worst.
  hints: { readOnly: false, destructive: true, openWorld: true },
  input: z.object({ tool_name: z.string().trim().min(1), arguments: toolArguments }),
  refuses: { args: MISPLACED, params: MISPLACED, parameters: MISPLACED, input: MISPLACED },
  examples: [],
  handler: async ({ tool_name: name, arguments: args = {} }, call: RadarCall) =>
    new RawResult(await execute(call, name, args)),
});

export const radarExecuteTool: DeclaredTool<RadarCall> = {
  ...declared,
  async run(args, call) {
    if (isFlattened(args, call)) throw new Refusal(MISPLACED);
    return declared.run(args, call);
  },
};

/** Unknown fields are ignored, so a tool that requires none would run without these, and succeed. */
function isFlattened(args: Arguments, call: RadarCall): boolean {
  const { tool_name: name, arguments: nested, ...rest } = args;
  if (nested !== undefined || typeof name !== "string") return false;
  const { properties = {} } = runnable(call, name.trim())?.definition.inputSchema ?? {};
  return Object.keys(rest).some((field) => Object.hasOwn(properties, field));
}

/** The one way in which Radar runs a tool, whether it was named here or called directly. */
export async function execute(call: RadarCall, name: string, args: Arguments): Promise<ToolResult> {
  if (name === radarReadResult.definition.name) return runOwnTool(call, radarReadResult, args);
  if (isAlwaysListed(name)) return errorResult(`${name} is in your tool list: call it directly.`);
  const { actor, signal, progress } = call;
  const { outcome, result } = await call.dispatch(call.catalog, name, args, {
    actor,
    signal,
    progress,
  });
  if (outcome === "ok") await rememberUse(call, name);
  if (outcome !== "invalid") return result;

  // The agent may never have seen the schema.
  const schema = call.catalog.find(name)?.definition.inputSchema;
  return errorResult(`${textOf(result)} Input schema: ${JSON.stringify(schema)}`);
}
