import type { Db } from "../../storage/database.ts";
import { NotSent } from "../upstreams/failures.ts";
import { type Connected, type Credential, findCredential, type Lapse } from "./store.ts";

/** Holds a user's credential for an HTTP server. */
export interface Keeper {
  /** To be kept out of messages. It grows as tokens are refreshed. */
  secrets: string[];
  /** For the next request. `refused` are those that the server has just answered with 401. */
  headers(refused?: Record<string, string>): Promise<Record<string, string>>;
  /** Waits for a refresh to be saved, since the token that it replaces is spent. */
  settle?(): Promise<void>;
}

/** The credential is of no more use. Without a lapse, its user has replaced or removed it. */
export class Lapsed extends NotSent {
  readonly lapse: Lapse | undefined;

  constructor(lapse?: Lapse) {
    super("has no working credential of yours");
    this.lapse = lapse;
  }
}

/** Throws unless it is still the one that was connected, and still works. */
export async function readCredential(db: Db, account: Connected): Promise<Credential> {
  const credential = await findCredential(db, account);
  if (credential?.revision !== account.revision) throw new Lapsed();
  if (credential.lapse) throw new Lapsed(credential.lapse);
  return credential;
}
