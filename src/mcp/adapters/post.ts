import type { IncomingMessage, ServerResponse } from "node:http";
import type { Log } from "../../platform/log.ts";
import type { Door } from "../door.ts";
import type { ListWatchers } from "../list-watchers.ts";

/** One Streamable HTTP request. */
export interface Post {
  request: IncomingMessage;
  response: ServerResponse;
  /** The parsed JSON body. */
  body: unknown;
}

/** Whose request it is, and what serves them. */
export interface Caller {
  userId: string;
  door: Door;
  /** The door as a new request would find it. Throws if that request would be refused. */
  reopenDoor(): Promise<Door>;
  watchers: ListWatchers;
  log: Log;
}
