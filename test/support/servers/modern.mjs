// A server that speaks only revision 2026-07-28: over stdio when run, or through `createModern`.
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export function createModern(tools, call, setUp) {
  const capabilities = { tools: { listChanged: true } };
  const server = new Server({ name: "modern", version: "1.0.0" }, { capabilities });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq, http }) =>
    call(params, mcpReq, http?.req?.headers),
  );
  setUp?.(server);
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const tools = [{ name: "greet", inputSchema: { type: "object" } }];
  const greet = () => ({ content: [{ type: "text", text: "hello" }] });
  serveStdio(() => createModern(tools, greet), { legacy: "reject" });
}
