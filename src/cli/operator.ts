import type { Command } from "commander";
import { ownerAccount } from "../accounts/users.ts";
import type { Operator } from "../gateway/manage/operator.ts";
import type { Overview } from "../gateway/manage/overview.ts";
import { openSharedKeyring } from "../storage/key-check.ts";
import { settingsFor, withDatabase } from "./store.ts";

/** Whoever can run commands on the data folder manages its gateways, as the owner in person. */
export function asOperator(
  command: Command,
  use: (context: Operator) => Promise<void>,
): Promise<void> {
  return withDatabase(command, async (db) => {
    const keyring = await openSharedKeyring(db, settingsFor(command));
    const user = await ownerAccount(db);
    const actor = { user, scope: "radars:manage", connection: null } as const;
    await use({ db, keyring, now: Date.now, actor });
  });
}

export async function overviewOf(context: Operator, id: string): Promise<Overview> {
  // Loaded late: it brings every built-in tool with it, and most commands need none.
  const { gatewayOverview } = await import("../gateway/manage/overview.ts");
  return gatewayOverview(context, id);
}

/** On standard error, so that a script reads only the answer. */
export function printAdvice({ gateway, tools, suggestsRadar, idlePatterns }: Overview): void {
  const { id } = gateway;
  const visible = tools.filter(({ hidden }) => !hidden).length;
  const held = tools.filter(({ hidden }) => hidden === "held").length;
  const notes = [
    suggestsRadar &&
      `${id} lists ${visible} tools to every client. "gateway set ${id} --radar on" makes that three; --dismiss-suggestion hides this note.`,
    held > 0 && `${id} holds back new or changed tools. "gateway changes ${id}" shows them.`,
    idlePatterns.length > 0 &&
      `No tool that ${id} has listed so far matches ${idlePatterns.join(", ")}.`,
  ];
  for (const note of notes) if (note) console.error(`note: ${note}`);
}
