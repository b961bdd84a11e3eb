import type { Command } from "commander";
import { DEFAULT_PORT, readSettings, type Settings } from "../platform/settings.ts";

/** Where `serve` is reached when nothing says otherwise. */
export const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

export function settingsFor(command: Command): Settings {
  return readSettings(process.env, command.optsWithGlobals<{ data?: string }>().data);
}
