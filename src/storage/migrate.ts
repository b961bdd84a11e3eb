import { Refusal } from "../platform/errors.ts";
import { type Db, dialectOf } from "./database.ts";
import { MIGRATIONS } from "./migrations/index.ts";

type Ledger = { migrations: { name: string; appliedAt: number } };

/**
 * Applies the missing migrations, all or none. Kysely's own migrator takes no lock on SQLite,
 * where two processes may well start at once.
 */
export function migrate(db: Db): Promise<void> {
  const dialect = dialectOf(db);
  return dialect.changeSchema(db.withTables<Ledger>(), async (tx) => {
    await tx.schema
      .createTable("migrations")
      .ifNotExists()
      .addColumn("name", dialect.types.text, (column) => column.primaryKey())
      .addColumn("appliedAt", dialect.types.time, (column) => column.notNull())
      .execute();

    const rows = await tx.selectFrom("migrations").select("name").execute();
    const applied = rows.map(({ name }) => name);
    if (applied.some((name) => !Object.hasOwn(MIGRATIONS, name))) {
      throw new Refusal("This database was written by a newer radar-mcp. Upgrade to open it.");
    }
    for (const [name, apply] of Object.entries(MIGRATIONS)) {
      if (applied.includes(name)) continue;
      await apply(tx, dialect);
      await tx.insertInto("migrations").values({ name, appliedAt: Date.now() }).execute();
    }
  });
}
