import { randomUUID } from "node:crypto";
import { type Logger, pino } from "pino";

export type Log = Logger;

/** Logs go to standard error, because `stdio` speaks MCP on standard output. */
export function createLog(level: string): Log {
  return pino({ level, base: undefined }, pino.destination({ dest: 2, sync: true }));
}

/** Logs an unexpected error and returns the only sentence about it that may leave the server. */
export function reportFailure(log: Log, error: unknown, context: object = {}): string {
  const errorId = randomUUID();
  log.error({ errorId, err: error, ...context }, "unexpected failure");
  return `That failed on the server (error id ${errorId}).`;
}
