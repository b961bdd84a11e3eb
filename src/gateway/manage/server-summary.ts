import { counted } from "../../platform/text.ts";
import { valueNames } from "../personal/server.ts";
import type { ServerConfig } from "../upstreams/config.ts";
import { createRedact } from "../upstreams/redact.ts";

// No rule tells a secret argument or path from a harmless one, so only names are ever shown.

/** Such as `https://example.com (header Authorization)` or `npx (2 arguments, env TOKEN)`. */
export function summaryOf(server: ServerConfig): string {
  const isProcess = server.transport === "stdio";
  const [target = ""] = isProcess ? server.command.split(" ") : [new URL(server.url).origin];
  const parts = isProcess
    ? [
        server.args.length > 0 && counted(server.args.length, "argument"),
        ...namesOf("env", server.env),
      ]
    : [server.transport === "sse" && "SSE", ...namesOf("header", server.headers)];
  const details = [
    ...parts,
    ...personalParts(server),
    server.roots?.length && counted(server.roots.length, "root"),
  ].filter(Boolean);
  return createRedact(server)(target) + (details.length > 0 ? ` (${details.join(", ")})` : "");
}

function personalParts({ personal }: ServerConfig): string[] {
  if (!personal) return [];
  if (personal.kind === "oauth") return ["personal OAuth"];
  return valueNames(personal).map((name) => `personal ${personal.kind} ${name}`);
}

function namesOf(kind: string, values: Record<string, string>): string[] {
  return Object.keys(values).map((name) => `${kind} ${name}`);
}
