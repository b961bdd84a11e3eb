#!/usr/bin/env node
import { Command } from "commander";
import { Refusal } from "../platform/errors.ts";
import { PRODUCT } from "../platform/package.ts";
import { applyCommand } from "./apply.ts";
import { auditCommand } from "./audit.ts";
import { backupCommands } from "./backup.ts";
import { doctorCommand } from "./doctor/command.ts";
import { emailCommand } from "./email.ts";
import { gatewayCommand } from "./gateway/index.ts";
import { importCommand } from "./import.ts";
import { resetKeyCommand } from "./reset-key.ts";
import { searchCommand } from "./search.ts";
import { serveCommand } from "./serve.ts";
import { stdioCommand } from "./stdio.ts";
import { tokenCommand } from "./token.ts";
import { userCommand } from "./user.ts";

const VARIABLES = `
Variables:
  DATABASE_URL       use PostgreSQL instead of SQLite
  REDIS_URL          keep tool memory and rate limits in Redis
  RADAR_PUBLIC_URL   the address in links, if it is not the bound one
  RADAR_TRUST_PROXY  "on" believes X-Forwarded-* headers
  RADAR_MODEL        the embedding model: a hub id or a folder
  RADAR_RATE_LIMIT   requests a minute per token (default 1200; 0 is unlimited)
  RADAR_MCP          "off" makes every MCP URL answer 404
  RADAR_AUDIT_DAYS   how long the audit log keeps a call (default 90)
  RADAR_LOG_LEVEL    debug, info, warn, error or silent`;

const program = new Command(PRODUCT.name)
  .description("An MCP gateway: agents see three tools, and find and run any other.")
  .version(PRODUCT.version)
  .option("--data <dir>", "where data is kept (default: your user data directory)")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("(--help shows the usage)")
  .addHelpText("after", VARIABLES);

for (const addCommand of [
  serveCommand,
  stdioCommand,
  searchCommand,
  importCommand,
  gatewayCommand,
  applyCommand,
  auditCommand,
  userCommand,
  tokenCommand,
  emailCommand,
  doctorCommand,
  backupCommands,
  resetKeyCommand,
]) {
  addCommand(program);
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Refusal ? `error: ${error.message}` : error);
  process.exitCode = 1;
}
// An open standard input, or a socket that an upstream never answered, must not keep us alive.
process.stdout.write("", () => process.exit());
