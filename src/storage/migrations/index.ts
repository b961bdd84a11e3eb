import { accounts } from "./accounts.ts";
import { gateways } from "./gateways.ts";
import type { Migration } from "./migration.ts";

/** Applied in this order and recorded by name. Never change or rename one that was released. */
export const MIGRATIONS: Record<string, Migration> = {
  accounts,
  gateways,
};
