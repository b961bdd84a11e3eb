import type { Command } from "commander";
import { addServer, removeServers } from "../../gateway/manage/servers.ts";
import { Located } from "../../gateway/server-file/document.ts";
import { requireEntry } from "../../gateway/server-file/read.ts";
import type { ServerConfig } from "../../gateway/upstreams/config.ts";
import { Refusal } from "../../platform/errors.ts";
import { asOperator } from "../operator.ts";
import { pairs, repeated } from "../options.ts";

interface AddOptions {
  url?: string;
  header?: string[];
  sse?: true;
  env?: string[];
  cwd?: string;
  root?: string[];
  replace?: true;
}

const EXAMPLES = `
Examples:
  gateway server add default files -- npx -y @modelcontextprotocol/server-filesystem /srv/notes
  gateway server add default tracker --url https://example.com/mcp --header 'Authorization: Bearer \${TOKEN}'

\${NAME} is filled in from the environment, which keeps a secret out of the shell's history.`;

export function serverCommand(gateway: Command): void {
  const server = gateway.command("server").description("add and remove a gateway's servers");

  server
    .command("add <id> <name> [command...]")
    .description("store a server, encrypted: a --url, or a command after --")
    .option("--url <url>", "its HTTP endpoint")
    .option("--header <header>", '"Name: value", sent with every request; repeatable', repeated)
    .option("--sse", "the url speaks the older SSE transport")
    .option("--env <variable>", "NAME=VALUE for the command; repeatable", repeated)
    .option("--cwd <folder>", "where the command runs")
    .option("--root <path>", "a folder that it is told it may work in; repeatable", repeated)
    .option("--replace", "take the place of a server of that name")
    .addHelpText("after", EXAMPLES)
    .action((id: string, name: string, words: string[], options: AddOptions, command: Command) =>
      asOperator(command, async (context) => {
        const server = serverFrom(name, words, options);
        await addServer(context, id, { server, replace: options.replace });
        console.log(`Stored ${name}. "gateway show ${id}" tells whether it connects.`);
      }),
    );

  server
    .command("remove <id> <names...>")
    .description("stop these servers, and erase their settings and secrets")
    .action((id: string, names: string[], _options: unknown, command: Command) =>
      asOperator(command, async (context) => {
        await removeServers(context, id, names);
        console.log(`Removed ${names.join(", ")}.`);
      }),
    );
}

function serverFrom(name: string, [command, ...args]: string[], options: AddOptions): ServerConfig {
  const { url, header, sse, env, cwd, root: roots } = options;
  if (url ? command || env || cwd : !command || header || sse) {
    throw new Refusal(
      "Give either --url, with any --header and --sse, or a command after --, with any --env and --cwd.",
    );
  }
  const fields = url
    ? { type: sse ? "sse" : "http", url, headers: pairs("--header", ":", header) }
    : { command, args, env: pairs("--env", "=", env), cwd };
  const entry = Located.of(name, { ...fields, roots });
  return requireEntry(entry, { env: process.env, folder: process.cwd() });
}
