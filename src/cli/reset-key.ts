import type { Command } from "commander";
import { forgetSharedKey, openSharedKeyring } from "../storage/key-check.ts";
import { withDatabase } from "./database.ts";
import { settingsFor } from "./settings.ts";

const CONSEQUENCES = `
Stop every server first. Accounts, tokens, blips and files are kept. What the old key encrypted,
such as the settings of upstream servers, cannot be read and must be entered again. Links that
it signed stop working. If the old key turns up, run this again with it.`;

export function resetKeyCommand(program: Command): void {
  program
    .command("reset-key")
    .description("go on with this process's encryption key, when the database's own is lost")
    .addHelpText("after", CONSEQUENCES)
    .action((_options: object, command: Command) =>
      withDatabase(command, async (db) => {
        await forgetSharedKey(db);
        await openSharedKeyring(db, settingsFor(command));
        console.log(
          'The database now takes this key. "radar-mcp doctor" names unreadable servers.',
        );
      }),
    );
}
