import { setImmediate as nextTurn } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { messageOf } from "../../platform/errors.ts";
import type { Log } from "../../platform/log.ts";
import type { Door } from "../door.ts";
import { createMcpServer, MESSAGE_LIMIT } from "./server.ts";

export interface StdioSession {
  openDoor(): Promise<Door>;
  onCatalogChange(listener: () => void): void;
  log: Log;
}

/** Serves the client on standard input and output. Resolves when it has gone. */
export async function serveStdio({ openDoor, onCatalogChange, log }: StdioSession): Promise<void> {
  const answering = new Set<Promise<unknown>>();
  const server = createMcpServer((use) => {
    const answer = openDoor().then(use);
    answering.add(answer);
    return answer.finally(() => answering.delete(answer));
  }, log);
  server.onerror = (error) =>
    log.warn(`The client's message was not understood: ${messageOf(error)}`);
  server.oninitialized = () =>
    onCatalogChange(() => void server.sendToolListChanged().catch(() => {}));

  const gone = new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdout.on("error", () => resolve());
    // A script may pipe its requests in and close at once. It is still owed the answers.
    process.stdin.once("end", async () => {
      await nextTurn();
      await Promise.allSettled(answering);
      await nextTurn();
      resolve();
    });
  });
  const options = { maxBufferSize: MESSAGE_LIMIT };
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, options));
  await gone;
}
