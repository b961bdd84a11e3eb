import { Kysely } from "kysely";
import { codeOf, messageOf, Refusal } from "../platform/errors.ts";
import type { Log } from "../platform/log.ts";
import type { Settings } from "../platform/settings.ts";
import type { Db } from "./database.ts";
import { connectPostgres } from "./dialects/postgres.ts";
import { connectSqlite } from "./dialects/sqlite.ts";
import { migrate } from "./migrate.ts";
import type { Tables } from "./tables/index.ts";

/** Opens PostgreSQL if there is a URL, else SQLite in the data folder, and brings it up to date. */
export async function openDatabase({ databaseUrl, dataDir }: Settings, log: Log): Promise<Db> {
  const dialect = databaseUrl ? await connectPostgres(databaseUrl, log) : connectSqlite(dataDir);
  const db = new Kysely<Tables>({ dialect });
  try {
    await migrate(db);
    return db;
  } catch (error) {
    await db.destroy().catch(() => {});
    if (error instanceof Refusal) throw error;
    // A refused connection to a name with several addresses has a code but no message.
    const cause = messageOf(error) || codeOf(error);
    throw new Refusal(
      databaseUrl
        ? `Cannot open PostgreSQL (${cause}). Check DATABASE_URL, or unset it to use SQLite.`
        : `Cannot open the database in ${dataDir} (${cause}). Choose another folder with --data.`,
    );
  }
}
