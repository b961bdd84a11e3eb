import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { packagePath } from "../src/platform/package.ts";

rmSync(packagePath("dist"), { recursive: true, force: true });

execFileSync(
  process.execPath,
  [packagePath("node_modules/typescript/bin/tsc"), "--project", packagePath("tsconfig.build.json")],
  { stdio: "inherit" },
);
