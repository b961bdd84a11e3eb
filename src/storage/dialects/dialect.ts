import type { ColumnDataType, Expression, Kysely, Transaction } from "kysely";

type ColumnType = ColumnDataType | Expression<unknown>;

/** The column types that are spelt differently. `integer`, `boolean` and `json` are not. */
export interface ColumnTypes {
  uuid: ColumnType;
  /** Compared and ordered by code point on both databases. */
  text: ColumnType;
  /** Milliseconds since the epoch. */
  time: ColumnType;
  bytes: ColumnType;
}

type Work<Schema, Result> = (tx: Transaction<Schema>) => Promise<Result>;

/** What SQLite and PostgreSQL do differently. */
export interface Dialect {
  name: "sqlite" | "postgres";
  types: ColumnTypes;
  /** One transaction, whose outcome is as if no other ran beside it. */
  write<Schema, Result>(db: Kysely<Schema>, work: Work<Schema, Result>): Promise<Result>;
  /** Runs `work` on a handle whose commits do not hold the process up until the disk has them. */
  unsynced<Schema, Result>(
    db: Kysely<Schema>,
    work: (db: Kysely<Schema>) => Promise<Result>,
  ): Promise<Result>;
  /** One transaction that may change the schema, in one process at a time. */
  changeSchema<Schema>(db: Kysely<Schema>, work: Work<Schema, void>): Promise<void>;
}
