import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PRODUCT, packagePath } from "../../src/platform/package.ts";
import type { Scene } from "../scene.ts";
import type { Program } from "../served.ts";

export interface Installed {
  /** The package's own. */
  folder: string;
  program: Program;
}

/** A clone is packed, so that no file which git ignores or has never seen can help. */
export function fromTarball({ scratch }: Scene): Installed {
  const clone = join(scratch, "clone");
  run(scratch, "git", "clone", "--quiet", packagePath("."), clone);
  symlinkSync(packagePath("node_modules"), join(clone, "node_modules"));
  run(clone, "npm", "pack", "--pack-destination", scratch);

  const prefix = join(scratch, "global");
  const tarball = `./${PRODUCT.name}-${PRODUCT.version}.tgz`;
  run(scratch, "npm", "install", "--global", "--prefix", prefix, tarball);
  return {
    folder: join(prefix, "lib/node_modules", PRODUCT.name),
    program: [join(prefix, "bin", PRODUCT.name)],
  };
}

export function fromGitUrl({ scratch }: Scene): Installed {
  const prefix = join(scratch, "project");
  run(scratch, "npm", "install", "--prefix", prefix, `git+${pathToFileURL(packagePath("."))}`);
  return {
    folder: join(prefix, "node_modules", PRODUCT.name),
    program: [join(prefix, "node_modules/.bin", PRODUCT.name)],
  };
}

function run(cwd: string, file: string, ...args: string[]): void {
  console.error(`… ${file} ${args.join(" ")}`);
  execFileSync(file, args, { cwd, stdio: "pipe", encoding: "utf8" });
}
