import type { Command } from "commander";
import type { App, AppOptions } from "../app.ts";
import { DEFAULT_GATEWAY } from "../gateway/gateways.ts";
import { UPSTREAM_MARKER } from "../gateway/upstreams/self.ts";
import { Closers } from "../platform/closers.ts";
import { createLog, type LogFormat } from "../platform/log.ts";
import { settingsFor } from "./settings.ts";

interface SourceOptions {
  servers?: string;
  builtin: boolean;
  /** Only for the commands that serve one gateway. */
  gateway?: string;
}

export function addSourceOptions(command: Command): Command {
  return command
    .option("--servers <file>", "an mcpServers file whose servers join the default gateway")
    .option("--no-builtin", "leave out the built-in workspace tools");
}

/**
 * Runs the app until `use` ends or a signal arrives, and then closes it and its children. What `use`
 * adds to `closers` is closed before that.
 */
export async function runApp(
  command: Command,
  {
    logFormat,
    ...options
  }: Pick<AppOptions, "binding" | "background" | "client" | "storedServers"> & {
    logFormat: LogFormat;
  },
  use: (app: App, closers: Closers) => Promise<unknown>,
): Promise<void> {
  const { servers: file, builtin, gateway } = command.opts<SourceOptions>();
  const settings = settingsFor(command);
  const log = createLog(settings.logLevel, logFormat);
  // Loaded late, so that `--help` and the account commands start quickly.
  const { startApp } = await import("../app.ts");
  const { readServerFile } = await import("../gateway/server-file/read.ts");

  const { servers = [], warnings = [] } = file ? readServerFile(file, process.env) : {};
  for (const warning of warnings) log.warn(warning);
  if (file && gateway && gateway.toLowerCase() !== DEFAULT_GATEWAY) {
    log.warn(`The servers of ${file} join only the default gateway, so ${gateway} lacks them.`);
  }
  // Behind a wrapper script we may be one of the stored servers ourselves.
  const storedServers = !process.env[UPSTREAM_MARKER];

  const interrupted = stopSignal();
  const app = await startApp({
    settings,
    log,
    builtin,
    servers,
    storedServers,
    gateway,
    ...options,
  });
  const closers = new Closers();
  closers.add(() => app.close());
  await Promise.race([use(app, closers), interrupted]).finally(() => closers.closeAll());
}

/** The first signal asks for a clean stop. A second is no longer caught, and ends the process. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => resolve());
  });
}
