import type { Command } from "commander";
import { changeCommands } from "./changes.ts";
import { lifecycleCommands } from "./lifecycle.ts";
import { memberCommand } from "./member.ts";
import { serverCommand } from "./server.ts";
import { showCommands } from "./show.ts";
import { snippetCommand } from "./snippet.ts";

export function gatewayCommand(program: Command): void {
  const gateway = program.command("gateway").description("manage gateways");
  for (const addCommands of [
    lifecycleCommands,
    showCommands,
    snippetCommand,
    serverCommand,
    memberCommand,
    changeCommands,
  ]) {
    addCommands(gateway);
  }
}
