import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { Keyring, openKeyring } from "../../src/platform/keyring.ts";
import { readSettings } from "../../src/platform/settings.ts";
import { test } from "../support/app.ts";

test("first starts side by side agree on one private key file", async ({ storage }) => {
  const settings = readSettings({}, storage.dataDir);
  const keyrings = await Promise.all(Array.from({ length: 8 }, () => openKeyring(settings)));

  expect(new Set(keyrings.map((keyring) => keyring.sign("test", "text"))).size).toBe(1);
  expect(await readdir(storage.dataDir)).toEqual(["secret.key"]);
  const { mode } = await stat(join(storage.dataDir, "secret.key"));
  if (process.platform !== "win32") expect(mode & 0o777).toBe(0o600);
});

test("RADAR_SECRET_KEY takes the file's place, if it is long enough", async ({ storage }) => {
  const key = "k".repeat(32);
  const keyring = await openKeyring(readSettings({ RADAR_SECRET_KEY: key }, storage.dataDir));

  expect(new Keyring(key).decrypt("test", keyring.encrypt("test", "naïve"))).toBe("naïve");
  expect(await readdir(storage.dataDir)).toEqual([]);
  expect(() => readSettings({ RADAR_SECRET_KEY: "short" })).toThrow("at least 32");
});

test("what one key made for one purpose serves no other", () => {
  const [ours, theirs] = [new Keyring("a"), new Keyring("b")];
  const signature = ours.sign("download", "file");
  const sealed = ours.encrypt("webhook", "secret");

  expect(ours.verify("download", "file", signature)).toBe(true);
  expect(ours.verify("upload", "file", signature)).toBe(false);
  expect(ours.verify("download", "other", signature)).toBe(false);
  expect(theirs.verify("download", "file", signature)).toBe(false);
  expect(() => ours.decrypt("other", sealed)).toThrow("another key");
  expect(() => theirs.decrypt("webhook", sealed)).toThrow("RADAR_SECRET_KEY");
});
