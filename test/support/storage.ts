import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject } from "vitest";
import { administer } from "../../scripts/scene.ts";

export const REDIS_URL = process.env.TEST_REDIS_URL;

/** An empty data folder, and the variables that select an empty database of this run's kind. */
export async function createStorage() {
  const dataDir = await mkdtemp(join(tmpdir(), "radar-test-"));
  const schema = inject("database") === "postgres" ? await createSchema() : undefined;
  return {
    dataDir,
    env: schema ? { DATABASE_URL: schema.url } : {},
    async remove() {
      await schema?.drop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/** A schema isolates a test as well as a database would, in a fraction of the time. */
async function createSchema() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await administer(`create schema ${name}`);
  const url = new URL(process.env.TEST_DATABASE_URL);
  url.searchParams.set("options", `-c search_path=${name}`);
  return { url: url.href, drop: () => administer(`drop schema ${name} cascade`) };
}
