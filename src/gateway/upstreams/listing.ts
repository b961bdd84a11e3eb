import type { Client, RequestOptions, Transport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { deadline } from "./timers.ts";

const MOST_TOOLS = 10_000;
const MOST_PAGES = 1000;

const page = z.object({ uncheckedTools: z.array(z.unknown()), nextCursor: z.string().nullish() });

/**
 * The SDK refuses a whole page for one malformed tool, and from 2026-07-28 does so whatever schema
 * it is given. So the tools travel past it under another key, to be judged one by one.
 */
export function shieldToolLists(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if ("result" in message && "tools" in message.result && !("content" in message.result)) {
      message.result = { ...message.result, tools: [], uncheckedTools: message.result.tools };
    }
    deliver?.(message, extra);
  };
}

/** Every page or none, so that a failure halfway never reads as tools that were removed. */
export async function listEveryTool(
  client: Client,
  timeout: number,
  ended: AbortSignal,
): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const { signal, clear } = deadline(timeout, ended);
  return readPages(client, { timeout, signal }).finally(clear);
}

async function readPages(client: Client, options: RequestOptions): Promise<unknown[]> {
  const followed = new Set<string>();
  let tools: unknown[] = [];
  let params: { cursor?: string } = {};
  for (;;) {
    const answer = await client.request({ method: "tools/list", params }, page, options);
    tools = tools.concat(answer.uncheckedTools);
    if (tools.length > MOST_TOOLS) throw new Error(`it lists more than ${MOST_TOOLS} tools`);

    const cursor = answer.nextCursor;
    // A cursor that comes round again can only bring pages that were read.
    if (!cursor || followed.has(cursor)) return tools;
    if (followed.add(cursor).size >= MOST_PAGES) {
      throw new Error(`its list has more than ${MOST_PAGES} pages`);
    }
    params = { cursor };
  }
}
