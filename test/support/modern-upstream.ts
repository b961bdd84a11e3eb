import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { createModern } from "./servers/modern.mjs";

/** An upstream named `new` that speaks only revision 2026-07-28, until the test ends. */
export async function modernOverHttp(tools, call, setUp = undefined) {
  const handler = createMcpHandler(() => createModern(tools, call, setUp), { legacy: "reject" });
  const server = createServer(toNodeHandler(handler));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return { config: { name: "new", transport: "http", url, headers: {} }, notify: handler.notify };
}
