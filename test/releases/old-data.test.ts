import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { answerTo } from "../../scripts/keep-data/record.ts";
import { PRODUCT } from "../../src/platform/package.ts";
import { test } from "../support/app.ts";
import { WITHOUT_MODEL } from "../support/radar.ts";

const releases = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

test("this release's data folder is kept", () => {
  expect(releases, "npm run keep-data writes it").toContain(PRODUCT.version);
});

test.for(releases)("data written by %s reads as it did", async (release, { start, storage }) => {
  const folder = join(import.meta.dirname, release);
  const { writtenAt, token, readings } = JSON.parse(readFileSync(join(folder, "record.json")));
  cpSync(join(folder, "data"), storage.dataDir, { recursive: true });
  // The clock stands still, so that nothing has expired or aged out.
  const app = await (await start({ env: WITHOUT_MODEL, now: () => writtenAt })).ready();

  expect(readings).not.toEqual([]);
  for (const { answer, ...question } of readings) {
    // A later release may answer with more fields.
    expect.soft(await answerTo(question, app.url, token), question.tool).toMatchObject(answer);
  }
});
