import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { Closers } from "../src/platform/closers.ts";
import type { Install } from "./served.ts";

/** Where one piece of a script's work keeps what it must not leave behind. */
export interface Scene {
  /** An empty folder. */
  scratch: string;
  /** Ends what the work started, once it is over. */
  later(stop: () => unknown): void;
}

export async function inScene<Result>(work: (scene: Scene) => Promise<Result>): Promise<Result> {
  const closers = new Closers();
  const scratch = mkdtempSync(join(tmpdir(), "radar-script-"));
  closers.add(() => rmSync(scratch, { recursive: true }));
  try {
    return await work({ scratch, later: (stop) => closers.add(stop) });
  } finally {
    await closers.closeAll();
  }
}

/** An empty data folder and, with `postgres`, an empty database beside TEST_DATABASE_URL's. */
export async function emptyInstall(
  scene: Scene,
  { postgres = false, env }: { postgres?: boolean; env?: Install["env"] } = {},
): Promise<Install> {
  const dataDir = mkdtempSync(join(scene.scratch, "data-"));
  return { dataDir, env: { ...(postgres && { DATABASE_URL: await newDatabase(scene) }), ...env } };
}

export function serviceUrl(variable: "TEST_DATABASE_URL" | "TEST_REDIS_URL"): string {
  const url = process.env[variable];
  if (!url) throw new Error(`Set ${variable} to a server that may be written to.`);
  return url;
}

async function newDatabase({ later }: Scene): Promise<string> {
  const name = `radar_${randomUUID().replaceAll("-", "")}`;
  await administer(`create database ${name}`);
  later(() => administer(`drop database ${name} with (force)`));
  return Object.assign(new URL(serviceUrl("TEST_DATABASE_URL")), { pathname: name }).href;
}

export async function administer(statement: string): Promise<void> {
  const client = new pg.Client(serviceUrl("TEST_DATABASE_URL"));
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
