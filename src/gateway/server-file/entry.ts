import { readFileSync } from "node:fs";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { parseEnv } from "node:util";
import type { HttpServer, ServerConfig, StdioServer } from "../upstreams/config.ts";
import { startsRadar } from "../upstreams/self.ts";
import { essence, type Located } from "./document.ts";
import { Variables } from "./variables.ts";

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** What relative paths start from. */
  folder: string;
}

/** An entry that is well written but cannot be used here. The message says why and what to do. */
export class Unusable extends Error {}

const URL_FIELDS = ["url", "serverUrl", "httpUrl"];

export function isDisabled(entry: Located): boolean {
  return entry.field("disabled")?.flag() === true || entry.field("enabled")?.flag() === false;
}

export function readEntry(entry: Located, { env, folder }: Surroundings): ServerConfig {
  const variables = new Variables(env, folder);
  const server =
    transportOf(entry) === "stdio"
      ? readStdio(entry, variables, folder)
      : readHttp(entry, variables);
  return { ...server, secrets: [...variables.used] };
}

function transportOf(entry: Located): ServerConfig["transport"] {
  const [type] = entry.fields("type", "transport", "transportType");
  if (!type) {
    if (!entry.field(...URL_FIELDS)) return "stdio";
    if (!entry.field("command")) return "http";
    throw entry.refusal(`${entry.name} has both a command and a url; remove one.`);
  }
  switch (essence(type.text())) {
    case "stdio":
    case "local":
      return "stdio";
    case "http":
    case "streamablehttp":
    case "remote":
      return "http";
    case "sse":
    case "ws":
      throw new Unusable("only stdio and Streamable HTTP are spoken; use its Streamable HTTP url");
    default:
      throw type.refusal(`the ${type.name} of ${entry.name} must be "stdio" or "http".`);
  }
}

function readStdio(entry: Located, variables: Variables, folder: string): StdioServer {
  const command = entry.field("command")?.text().trim();
  if (!command) throw entry.refusal(`${entry.name} needs a "command" to run or a "url" to call.`);
  const pathIn = (field: string): string | undefined => {
    const path = entry.field(field)?.text();
    return path ? resolve(folder, variables.expand(path)) : undefined;
  };
  const envFile = pathIn("envFile");
  requireResolved(variables);
  const env = {
    ...readEnvFile(envFile),
    ...readTexts(entry.field("env"), variables),
  };
  const args = entry.field("args")?.items() ?? [];
  const server: StdioServer = {
    name: entry.name,
    transport: "stdio",
    command: variables.expand(command, env),
    args: args.map((arg) => variables.expand(arg.text(), env)),
    env,
    cwd: pathIn("cwd"),
  };
  if (startsRadar(server)) throw new Unusable("it would start radar-mcp itself");
  requireResolved(variables);
  return server;
}

function readEnvFile(path: string | undefined): Record<string, string> {
  if (!path) return {};
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(path))) as Record<string, string>;
  } catch {
    throw new Unusable(`its envFile, ${path}, cannot be read; create it or correct the path`);
  }
}

function readHttp(entry: Located, variables: Variables): HttpServer {
  const field = entry.field(...URL_FIELDS);
  if (!field) throw entry.refusal(`${entry.name} is of type http, so it needs a "url".`);
  const address = variables.expand(field.text());
  const headers = readTexts(entry.field("headers"), variables);
  requireResolved(variables);

  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw field.refusal(`the url of ${entry.name} must be like https://example.com/mcp.`);
  }
  const sent = Object.entries({ ...takeCredentials(url), ...headers }).map(([name, value]) =>
    checkedHeader(entry, name.trim(), value.trim()),
  );
  return { name: entry.name, transport: "http", url: url.href, headers: Object.fromEntries(sent) };
}

/** `fetch` refuses `user:password@` in a URL, so it moves to the header that it stands for. */
function takeCredentials(url: URL): Record<string, string> {
  if (!url.username && !url.password) return {};
  const credentials = Buffer.from(decodePercents(`${url.username}:${url.password}`));
  url.username = "";
  url.password = "";
  return { Authorization: `Basic ${credentials.toString("base64")}` };
}

function checkedHeader(entry: Located, name: string, value: string): [string, string] {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return [name, value];
  } catch {
    throw entry.refusal(
      `a header of ${entry.name} holds a character that HTTP forbids; write each as "Name": "value", on one line.`,
    );
  }
}

function readTexts(object: Located | undefined, variables: Variables): Record<string, string> {
  const members = object?.uniqueMembers() ?? [];
  return Object.fromEntries(members.map((item) => [item.name, variables.expand(item.text())]));
}

function requireResolved({ unresolved }: Variables): void {
  if (unresolved.size === 0) return;
  const references = [...unresolved].join(", ");
  const remedy = /\$\{input:/i.test(references)
    ? "only an editor can ask for an input, so name an environment variable there"
    : "set it in the environment of radar-mcp";
  throw new Unusable(`there is no value for ${references}; ${remedy}`);
}
