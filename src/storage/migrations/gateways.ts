import { belongsTo, type Migration, primaryKey, required } from "./migration.ts";

export const gateways: Migration = async (tx, { types: { uuid, text, time, bytes } }) => {
  await tx.schema
    .createTable("gateways")
    .addColumn("id", text, primaryKey)
    .addColumn("name", text, required)
    .addColumn("radar", "boolean", required)
    .addColumn("builtin", "boolean", required)
    .addColumn("memorySize", "integer", required)
    .addColumn("learn", "boolean", required)
    .addColumn("createdAt", time, required)
    .execute();

  await tx.schema
    .createTable("toolMemories")
    .addColumn("userId", uuid, belongsTo("users.id"))
    .addColumn("gatewayId", text, belongsTo("gateways.id"))
    .addColumn("tools", text, required)
    .addPrimaryKeyConstraint("toolMemoriesKey", ["userId", "gatewayId"])
    .execute();

  await tx.schema
    .createTable("toolVectors")
    .addColumn("model", text, required)
    .addColumn("textHash", text, required)
    .addColumn("vector", bytes, required)
    .addPrimaryKeyConstraint("toolVectorsKey", ["model", "textHash"])
    .execute();

  await tx
    .insertInto("gateways")
    .values({
      id: "default",
      name: "Default",
      radar: true,
      builtin: true,
      memorySize: 20,
      learn: true,
      createdAt: Date.now(),
    })
    .execute();
};
