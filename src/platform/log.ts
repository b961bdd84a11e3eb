import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { type Logger, pino } from "pino";
import { codeOf, messageOf } from "./errors.ts";
import { outageNotice } from "./outage.ts";

export type Log = Logger;

/** `json` is for a log collector and `plain` for a person. */
export type LogFormat = "json" | "plain";

export const REQUEST_ID = "X-Request-Id";

const URL_IN_JSON = /(https?|wss?|postgres(?:ql)?|rediss?|smtps?):\/\/[^\s"\\]*[^\s"\\.,;:)]/gi;

/** Logs go to standard error, because `stdio` speaks MCP on standard output. */
export function createLog(level: string, format: LogFormat = "json"): Log {
  const stderr = pino.destination({ dest: 2, sync: true });
  // A log on a full disk must not end the process. What it could not write follows later.
  stderr.on("error", () => {});
  const plain = { write: (line: string) => stderr.write(asPlainText(line)) };
  const options = {
    level,
    base: undefined,
    serializers: { err: describeError },
    hooks: { streamWrite: cutUrls },
  };
  return pino(options, format === "json" ? stderr : plain);
}

/** A log whose lines carry the id of this HTTP request. */
export function requestLog(log: Log, { res }: { res: ServerResponse }): Log {
  return log.child({ requestId: res.getHeader(REQUEST_ID) });
}

/** Libraries hang more on their errors: a failing row, a command's arguments, a request's headers. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: messageOf(error) };
  const { name: type, message, stack, cause } = error;
  return { type, message, code: codeOf(error), stack, cause: cause && messageOf(cause) };
}

/** Any part of a URL but its host may be a secret, and other people's errors quote them whole. */
function cutUrls(line: string): string {
  return line.replace(URL_IN_JSON, (text, scheme) => {
    const url = URL.parse(text);
    // A password with a raw "/" in it makes the user's name look like the host.
    if (!url || (text.includes("@") && !url.username && !url.password)) return `${scheme}://…`;
    const origin = `${scheme}://${url.host}`;
    return text === origin ? origin : `${origin}/…`;
  });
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
