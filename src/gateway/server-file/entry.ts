import { readFileSync } from "node:fs";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { pathToFileURL } from "node:url";
import { parseEnv } from "node:util";
import type { HttpServer, Root, ServerConfig, StdioServer } from "../upstreams/config.ts";
import { startsRadar } from "../upstreams/self.ts";
import { essence, type Located } from "./document.ts";
import { withHome } from "./paths.ts";
import { readPersonal } from "./personal.ts";
import { Variables } from "./variables.ts";

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** What relative paths start from. */
  folder: string;
  /** True for a list that serves every project, so that `${workspaceFolder}` has no one value. */
  outsideProject?: boolean;
}

/** An entry that is well written but cannot be used here. The message says why and what to do. */
export class Unusable extends Error {}

type Unnamed<Server> = Omit<Server, "name">;

const NAME_LIMIT = 200;
const URL_FIELDS = ["url", "serverUrl", "httpUrl"];
const TYPE_FIELDS = ["type", "transport", "transportType"];

/** All that is read of an entry. */
export const ENTRY_FIELDS = [
  ...["command", "args", "env", "envFile", "cwd", ...URL_FIELDS, "headers", ...TYPE_FIELDS],
  ...["roots", "personal", "disabled", "enabled"],
];

export function isDisabled(entry: Located): boolean {
  return entry.field("disabled")?.flag() === true || entry.field("enabled")?.flag() === false;
}

export function readEntry(entry: Located, surroundings: Surroundings): ServerConfig {
  const { env, folder, outsideProject } = surroundings;
  const name = entry.name.trim();
  if (!name) throw entry.refusal("this server has no name; give it one.");
  if (name.length > NAME_LIMIT || /\p{Cc}/u.test(name)) {
    throw entry.refusal(
      `a server's name is one line of up to ${NAME_LIMIT} characters; rename it.`,
    );
  }
  const variables = new Variables(env, outsideProject ? undefined : folder);
  const transport = transportOf(entry);
  const roots = entry
    .field("roots")
    ?.items()
    .map((root) => readRoot(root, variables, folder));
  const asked = entry.field("personal");
  const personal = asked && readPersonal(asked, transport, variables);
  const server =
    transport === "stdio"
      ? readStdio(entry, variables, folder)
      : readHttp(entry, transport, variables);
  return {
    name,
    ...server,
    ...(roots?.length && { roots }),
    ...(personal && { personal }),
    secrets: [...variables.used].sort(),
  };
}

/** A path, a `file:` URL, or the protocol's own `{ uri, name }`. */
function readRoot(root: Located, variables: Variables, folder: string): Root {
  const field = root.isObject ? root.field("uri", "path") : root;
  if (!field) throw root.refusal('this root needs a "uri"; give it a path or a file: URL.');
  const place = variables.expand(field.text());
  const isUrl = /^[a-z][a-z\d+.-]+:/i.test(place);
  if (isUrl && !(/^file:/i.test(place) && URL.canParse(place))) {
    throw field.refusal("a root must be a path or a file: URL.");
  }
  const { href: uri } = isUrl ? new URL(place) : pathToFileURL(resolve(folder, withHome(place)));
  const name = root.isObject && root.field("name")?.text();
  return name ? { uri, name } : { uri };
}

function transportOf(entry: Located): ServerConfig["transport"] {
  const [type] = entry.fields(...TYPE_FIELDS);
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
      return "sse";
    case "ws":
      throw new Unusable("WebSocket is not spoken; use its Streamable HTTP url");
    default:
      throw type.refusal(`the ${type.name} of ${entry.name} must be "stdio", "http" or "sse".`);
  }
}

function readStdio(entry: Located, variables: Variables, folder: string): Unnamed<StdioServer> {
  const command = entry.field("command")?.text().trim();
  if (!command) throw entry.refusal(`${entry.name} needs a "command" to run or a "url" to call.`);
  if (/^https?:\/\//i.test(command)) {
    throw new Unusable('its command is an address; give that as its "url", or with --url');
  }
  const pathIn = (field: string): string | undefined => {
    const path = entry.field(field)?.text();
    return path ? resolve(folder, withHome(variables.expand(path))) : undefined;
  };
  const envFile = pathIn("envFile");
  requireResolved(variables);
  const env = {
    ...readEnvFile(envFile),
    ...readTexts(entry.field("env"), variables),
  };
  const listed = (entry.field("args")?.items() ?? []).map((arg) => arg.text());
  const [program = command, ...args] = [...wordsOf(command), ...listed];
  const server: Unnamed<StdioServer> = {
    transport: "stdio",
    command: withHome(variables.expand(program, env)),
    args: args.map((arg) => variables.expand(arg, env)),
    env,
    cwd: pathIn("cwd"),
  };
  if (startsRadar(server)) throw new Unusable("it would start radar-mcp itself");
  requireResolved(variables);
  return server;
}

/**
 * Many files have a whole line, such as `npx -y some-server`, as the command. A path may hold
 * spaces, and quotes or operators would need a shell, so a command with those stays whole.
 */
function wordsOf(command: string): string[] {
  const words = command.match(/(?:\$\{[^{}]*\}|\S)+/g) ?? [];
  const isPlainLine = /^[\w.-]+\s/.test(command) && !/["'`|&;<>]|\\\s/.test(command);
  return isPlainLine ? words : [command];
}

function readEnvFile(path: string | undefined): Record<string, string> {
  if (!path) return {};
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(path))) as Record<string, string>;
  } catch {
    throw new Unusable(`its envFile, ${path}, cannot be read; create it or correct the path`);
  }
}

function readHttp(
  entry: Located,
  transport: HttpServer["transport"],
  variables: Variables,
): Unnamed<HttpServer> {
  const field = entry.field(...URL_FIELDS);
  if (!field) throw entry.refusal(`${entry.name} is of type ${transport}, so it needs a "url".`);
  const address = variables.expand(field.text());
  const headers = readTexts(entry.field("headers"), variables);
  requireResolved(variables);

  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw field.refusal(`the url of ${entry.name} must be like https://example.com/mcp.`);
  }
  // A value that was pasted from a web page may have no-break spaces, which look like any other.
  const sent = Object.entries({ ...takeCredentials(url), ...headers }).map(([name, value]) =>
    checkedHeader(entry, name.trim(), value.replaceAll("\u00a0", " ").trim()),
  );
  return { transport, url: url.href, headers: Object.fromEntries(sent) };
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
  throw new Unusable(`there is no value for ${references}; ${remedyFor(references)}`);
}

function remedyFor(references: string): string {
  if (/\$\{input:/i.test(references)) {
    return 'only an editor can ask for an input, so name an environment variable there, or use "import --input ID=VALUE"';
  }
  if (references.includes("{workspaceFolder")) return "write the folder's path there";
  return "set it in the environment of radar-mcp";
}
