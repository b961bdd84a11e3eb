import { type CallToolResult, SERVER_INFO_META_KEY } from "@modelcontextprotocol/client";
import type { ToolResult } from "../../mcp/tool.ts";
import { isJsonObject, nestsDeeperThan } from "../../platform/json.ts";
import { NESTING_LIMIT } from "./config.ts";

/** An upstream's result as it came, but for two things that only revision 2026-07-28 has. */
export function relayedResult(result: CallToolResult): ToolResult {
  if (nestsDeeperThan(NESTING_LIMIT, result)) {
    throw new Error(`its result nests deeper than ${NESTING_LIMIT} levels`);
  }
  const { _meta, structuredContent, ...rest } = result;
  const relayed = rest as ToolResult;

  // The signature is of that hop: to our caller, we are the server.
  const { [SERVER_INFO_META_KEY]: _signature, ...meta } = _meta ?? {};
  if (Object.keys(meta).length > 0) relayed._meta = meta;

  // Earlier revisions allow only an object, and this is how the SDK wraps anything else for them.
  if (structuredContent !== undefined) {
    const isObject = isJsonObject(structuredContent);
    relayed.structuredContent = isObject ? structuredContent : { result: structuredContent };
  }
  return relayed;
}
