import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../src/platform/package.ts";

// On Windows, npm starts the command through a script of its own.
test.skipIf(process.platform === "win32")("a build leaves the linked command runnable", () => {
  const help = execFileSync(packagePath("dist/cli/main.js"), ["--help"], { encoding: "utf8" });

  expect(help).toContain("Usage: radar-mcp");
});
