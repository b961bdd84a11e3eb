import { randomUUID } from "node:crypto";
import { type Logger, pino } from "pino";
import { outageNotice } from "./outage.ts";

export type Log = Logger;

/** `json` is for a log collector and `plain` for a person. */
export type LogFormat = "json" | "plain";

/** Logs go to standard error, because `stdio` speaks MCP on standard output. */
export function createLog(level: string, format: LogFormat = "json"): Log {
  const stderr = pino.destination({ dest: 2, sync: true });
  // A log on a full disk must not end the process. What it could not write follows later.
  stderr.on("error", () => {});
  const plain = { write: (line: string) => stderr.write(asPlainText(line)) };
  return pino({ level, base: undefined }, format === "json" ? stderr : plain);
}

function asPlainText(line: string): string {
  const { level, msg, errorId, err } = JSON.parse(line);
  const label = level > 30 ? `${pino.levels.labels[level]}: ` : "";
  return `${label}${[msg, errorId, err?.stack].filter(Boolean).join(" ")}\n`;
}

/** Logs an unexpected error and returns the only sentence about it that may leave the server. */
export function reportFailure(log: Log, error: unknown, context: object = {}): string {
  const errorId = randomUUID();
  const notice = outageNotice(error);
  log.error({ errorId, err: error, ...context }, notice ? "outage" : "unexpected failure");
  return `${notice ?? "That failed on the server"} (error id ${errorId}).`;
}
