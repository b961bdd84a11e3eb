import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { mkdtemp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { create, extract } from "tar";
import { z } from "zod";
import { messageOf, Refusal } from "../../platform/errors.ts";
import { outageNotice } from "../../platform/outage.ts";
import { PRODUCT } from "../../platform/package.ts";
import { tooNew } from "../migrate.ts";

// A backup is a SQLite data folder and a manifest, in a gzipped tar file.

const FORMAT = 1;
const MANIFEST = "backup.json";
const MEMBERS = /^(\.\/)?(backup\.json|radar\.db|secret\.key|files\/[\da-f]{2}\/[\da-f-]{36})$/;

const manifestSchema = z.object({
  createdAt: z.iso.datetime(),
  /** Each file's key and size. */
  files: z.record(z.uuid(), z.int()),
});

export type Manifest = z.output<typeof manifestSchema>;

/** A private folder within `parent`, which is gone afterwards, also if the process exits first. */
export async function withScratch<Result>(
  parent: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(parent, ".radar-scratch-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.once("exit", remove);
  try {
    return await use(folder);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

export async function pack(folder: string, manifest: Manifest, file: string): Promise<void> {
  const labelled = { format: FORMAT, version: PRODUCT.version, ...manifest };
  await writeFile(join(folder, MANIFEST), JSON.stringify(labelled, null, 2));
  await pipeline(
    create({ cwd: folder, portable: true, strict: true }, await readdir(folder)),
    // Most of a large backup is attachments, which more effort would not shrink.
    createGzip({ level: 1 }),
    createWriteStream(file, { mode: 0o600, flush: true }),
  );
}

/** Writes nothing but the plain files that a backup holds. gzip's checksum covers every byte. */
export async function unpack(file: string, folder: string): Promise<Manifest> {
  try {
    const members = extract({
      cwd: folder,
      strict: true,
      sync: true,
      preserveOwner: false,
      filter: (path, entry) => "type" in entry && entry.type === "File" && MEMBERS.test(path),
    });
    await pipeline(createReadStream(file), createGunzip(), members);
    const manifest = JSON.parse(await readFile(join(folder, MANIFEST), "utf8"));
    if (manifest.format > FORMAT) throw tooNew("backup");
    return manifestSchema.parse(manifest);
  } catch (error) {
    throw error instanceof Refusal || outageNotice(error) ? error : damaged(messageOf(error));
  }
}

export function damaged(cause: string): Refusal {
  return new Refusal(`That file is not a whole radar-mcp backup (${cause}).`);
}
