import type { Command } from "commander";
import { printable } from "../../platform/text.ts";
import { settingsFor } from "../settings.ts";

export function doctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the database, the key, Redis, files, the model and each upstream")
    .option("--servers <file>", "check the servers of this mcpServers file too")
    .action(async ({ servers }: { servers?: string }, command: Command) => {
      // Loaded late, so that the other commands start quickly.
      const { examine } = await import("./checks.ts");
      for await (const { verdict, subject, text } of examine(settingsFor(command), servers)) {
        const lines = `${subject}: ${text}`.split(/\r?\n/).map(printable);
        console.log(verdict.padEnd(6) + lines.join("\n        "));
        if (verdict === "FAIL") process.exitCode = 1;
      }
    });
}
