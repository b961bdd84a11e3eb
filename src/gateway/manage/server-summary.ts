import { isDeepStrictEqual } from "node:util";
import { canonicalJson } from "../../platform/json.ts";
import { valueNames } from "../personal/server.ts";
import type { ServerConfig } from "../upstreams/config.ts";
import { createRedact } from "../upstreams/redact.ts";

// No rule tells a secret argument or path from a harmless one, so only names are ever shown.

/** Such as `https://example.com (header Authorization)` or `npx (2 arguments, env TOKEN)`. */
export function summaryOf(server: ServerConfig): string {
  const isProcess = server.transport === "stdio";
  const [target = ""] = isProcess ? server.command.split(" ") : [new URL(server.url).origin];
  const parts = isProcess
    ? [counted(server.args.length, "argument"), ...namesOf("env", server.env)]
    : [server.transport === "sse" && "SSE", ...namesOf("header", server.headers)];
  const details = [
    ...parts,
    ...personalParts(server),
    counted(server.roots?.length ?? 0, "root"),
  ].filter(Boolean);
  return createRedact(server)(target) + (details.length > 0 ? ` (${details.join(", ")})` : "");
}

/** The names of the fields that differ, such as `args` and `env.TOKEN`. */
export function changedFields(before: ServerConfig, after: ServerConfig): string[] {
  const [old, current] = [fieldsOf(before), fieldsOf(after)];
  const changed = [...new Set([...old.keys(), ...current.keys()])].filter(
    (field) => !isDeepStrictEqual(old.get(field), current.get(field)),
  );
  if (changed.length > 0 || isDeepStrictEqual(before.secrets, after.secrets)) return changed;
  return ["which values come from variables"];
}

/** The same for two servers that differ in nothing but their names. It holds their secrets. */
export function settingsKey({ name, secrets, ...fields }: ServerConfig): string {
  return canonicalJson(fields);
}

function fieldsOf({ name, secrets, ...fields }: ServerConfig): Map<string, unknown> {
  return new Map(
    Object.entries(fields).flatMap(([field, value]): [string, unknown][] =>
      field === "env" || field === "headers"
        ? Object.entries(value).map(([key, item]) => [`${field}.${key}`, item])
        : [[field, value]],
    ),
  );
}

function personalParts({ personal }: ServerConfig): string[] {
  if (!personal) return [];
  if (personal.kind === "oauth") return ["personal OAuth"];
  return valueNames(personal).map((name) => `personal ${personal.kind} ${name}`);
}

function namesOf(kind: string, values: Record<string, string>): string[] {
  return Object.keys(values).map((name) => `${kind} ${name}`);
}

function counted(count: number, thing: string): string | false {
  return count > 0 && `${count} ${thing}${count === 1 ? "" : "s"}`;
}
