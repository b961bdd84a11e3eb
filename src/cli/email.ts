import { readFile, stat } from "node:fs/promises";
import type { Command } from "commander";
import { localActor } from "../accounts/actor.ts";
import { ownerAccount, userByEmail } from "../accounts/users.ts";
import type { App } from "../app.ts";
import { codeOf, Refusal } from "../platform/errors.ts";
import { runApp } from "./run-app.ts";

interface Options {
  user?: string;
  radar?: string;
}

export function emailCommand(program: Command): void {
  program
    .command("email")
    .description("capture email")
    .command("import <files...>")
    .description("capture saved .eml files as blips, once each")
    .option("--user <email>", "the account to capture as (default: the owner)")
    .option("--radar <id>", "the radar to capture into (default: the account's drop box)")
    .action((paths: string[], options: Options, command: Command) =>
      runApp(command, { storedServers: false, logFormat: "plain" }, (app) =>
        importFiles(app, paths, options),
      ),
    );
}

async function importFiles(
  { db, workspace }: App,
  paths: string[],
  options: Options,
): Promise<void> {
  const { importEmail, importTarget } = await import("../workspace/email/import.ts");
  const user = options.user ? await userByEmail(db, options.user) : await ownerAccount(db);
  const context = { ...workspace, actor: localActor(user) };
  const radar = await importTarget(context, options.radar);

  for (const path of paths) {
    try {
      const { blipId, repeat } = await importEmail(context, radar.id, await readSaved(path));
      console.log(`${path}: ${repeat ? "already imported" : "imported"} as ${blipId}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      console.error(`error: ${path}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

async function readSaved(path: string): Promise<Buffer> {
  const { checkSize } = await import("../workspace/email/message.ts");
  const unreadable = (error: unknown): never => {
    throw new Refusal(`It cannot be read as a file (${codeOf(error)}).`);
  };
  checkSize((await stat(path).catch(unreadable)).size);
  return readFile(path).catch(unreadable);
}
