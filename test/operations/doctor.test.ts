import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/cli.ts";
import { MODEL_FOLDER, WITHOUT_MODEL } from "../support/radar.ts";
import { createS3Folder, S3_URL } from "../support/s3.ts";
import { REDIS_URL } from "../support/storage.ts";
import { startUpstream } from "../support/upstreams.ts";

const add = (cli, name, ...args) =>
  cli.output("gateway", "server", "add", "default", name, ...args);

test.skipIf(!MODEL_FOLDER || !REDIS_URL || !S3_URL)(
  "a sound installation passes, and is left as it was",
  async ({ cli }) => {
    const bucket = await createS3Folder();
    const { config } = await startUpstream("git", [{ name: "log" }, { name: "diff" }]);
    await add(cli, "git", "--url", config.url);

    const report = await cli.withEnv({ REDIS_URL, ...bucket.env }).output("doctor");

    expect(report.split("\n")).toEqual(
      [
        /^ok +(SQLite|PostgreSQL): it answers and is current/,
        /^ok +key: .*secret\.key fits/,
        /^ok +Redis:/,
        /^ok +files: written to http/,
        /^ok +model: .* 384 dimensions/,
        /^ok +git of default: 2 tools/,
      ].map((line) => expect.stringMatching(line)),
    );
    expect(await bucket.keys()).toEqual([]);
  },
);

test("before the first start it makes neither a database nor a key", async ({ cli, storage }) => {
  const { stdout } = await cli.withEnv(WITHOUT_MODEL).run(["doctor"]);

  expect(stdout).toMatch(/^ok +\w+: the first start will make it/);
  expect(await readdir(storage.dataDir)).toEqual(["files"]);
});

test("each service that is away is named with its remedy, and no password", async ({ cli }) => {
  const gone = await startUpstream("gone", []);
  await gone.stop();
  const { host } = new URL(gone.config.url);
  const { code, stdout, stderr } = await cli
    .withEnv({
      ...WITHOUT_MODEL,
      DATABASE_URL: `postgres://ada:hush@${host}/radar`,
      REDIS_URL: `redis://:hush@${host}`,
      RADAR_S3_URL: `http://${host}/bucket`,
      RADAR_S3_ACCESS_KEY_ID: "id",
      RADAR_S3_SECRET_ACCESS_KEY: "hush",
    })
    .run(["doctor"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(stdout).toMatch(/FAIL +PostgreSQL: .*ECONNREFUSED.*Check DATABASE_URL/);
  expect(stdout).toMatch(/FAIL +Redis: .*ECONNREFUSED.*Check REDIS_URL/);
  expect(stdout).toMatch(/FAIL +files: .*ECONNREFUSED.*Check RADAR_S3_URL/);
  expect(stdout).toMatch(/FAIL +model: .*set RADAR_MODEL to a folder/);
  expect(stdout).not.toContain("hush");
});

test("each upstream that fails is named with its remedy", async ({ cli, storage }) => {
  const gone = await startUpstream("gone", []);
  await gone.stop();
  await add(cli, "gone", "--url", `${gone.config.url}?key=hush-hush-hush`);
  const file = join(storage.dataDir, "servers.json");
  const mcpServers = {
    absent: { command: join(storage.dataDir, "absent") },
    needy: { command: process.execPath, args: ["-e", "console.error('Set', 'API_KEY')"] },
  };
  await writeFile(file, JSON.stringify({ mcpServers }));

  const { stdout } = await cli.withEnv(WITHOUT_MODEL).run(["doctor", "--servers", file]);

  expect(stdout).toMatch(
    /FAIL +gone of default: It could not be reached.*Check that it is running/,
  );
  expect(stdout).toMatch(/FAIL +absent of .*was not found: install it/);
  expect(stdout).toMatch(/FAIL +needy of .*\n +Set API_KEY/);
  expect(stdout).not.toContain("hush");
});

test("a wrong key and a newer database are named", async ({ app, cli }) => {
  await add(cli, "git", "--url", (await startUpstream("git", [])).config.url);
  const stranger = cli.withEnv({ ...WITHOUT_MODEL, RADAR_SECRET_KEY: "x".repeat(32) });

  const { stdout } = await stranger.run(["doctor"]);
  expect(stdout).toMatch(/FAIL +key: .*another encryption key/);
  expect(stdout).toMatch(/FAIL +git of default: .*another key/);

  await app.db.insertInto("migrations").values({ name: "future", appliedAt: 0 }).execute();
  expect((await stranger.run(["doctor"])).stdout).toMatch(/^FAIL .*newer radar-mcp/);
});
