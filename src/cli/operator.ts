import type { Command } from "commander";
import { personActor } from "../accounts/actor.ts";
import { ownerAccount } from "../accounts/users.ts";
import type { Operator } from "../gateway/manage/operator.ts";
import { openSharedKeyring } from "../storage/key-check.ts";
import { withDatabase } from "./database.ts";
import { settingsFor } from "./settings.ts";

/** Whoever can run commands on the data folder manages its gateways, as the owner in person. */
export function asOperator(
  command: Command,
  use: (context: Operator) => Promise<void>,
): Promise<void> {
  return withDatabase(command, async (db) => {
    const keyring = await openSharedKeyring(db, settingsFor(command));
    const actor = personActor(await ownerAccount(db));
    await use({ db, keyring, now: Date.now, actor });
  });
}
