import { request } from "undici";
import type { ToolResult } from "../../src/mcp/tool.ts";

/** A stateless MCP endpoint. */
export interface Endpoint {
  url: string;
  token?: string;
}

export interface Message {
  method: string;
  params?: object;
}

export const LIST_TOOLS: Message = { method: "tools/list" };

export function toolCall(name: string, args: object = {}): Message {
  return { method: "tools/call", params: { name, arguments: args } };
}

export function headersFor({ token }: Endpoint): Record<string, string> {
  return {
    "Content-Type": "application/json",
    Accept: "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-11-25",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
}

export function bodyOf(message: Message): string {
  return JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
}

/** A bare POST on a kept connection, so that the time is the server's and not an SDK's. */
export async function send<Result = ToolResult>(to: Endpoint, message: Message): Promise<Result> {
  const options = { method: "POST", headers: headersFor(to), body: bodyOf(message) } as const;
  const text = await (await request(to.url, options)).body.text();
  // A reply is the whole body, or the last event of a stream.
  const { result } = JSON.parse(text.trim().split("\ndata: ").at(-1) as string);
  if (!result || result.isError) throw new Error(`${to.url} answered ${text.slice(0, 500)}`);
  return result;
}
