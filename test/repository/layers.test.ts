import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/platform/package.ts";

/** Highest first. A file may import from its own layer and from those after it. */
const LAYERS = [
  "cli/",
  "app.ts",
  "server/",
  "console/",
  "discovery/",
  "gateway/",
  "workspace/",
  "mcp/",
  "accounts/",
  "storage/",
  "platform/",
];

/** Inside the workspace, lowest first. Every other feature stands above these. */
const WORKSPACE_CORE = ["workspace/access/", "workspace/radars/", "workspace/blips/"];

const imports = readdirSync(packagePath("src"), { recursive: true })
  .map((path) => path.replaceAll(sep, "/"))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => {
    const source = readFileSync(packagePath(`src/${file}`), "utf8");
    return [...source.matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => ({
      file,
      target: target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
    }));
  });

const rankIn = (prefixes, path) => prefixes.findIndex((prefix) => path.startsWith(prefix));

test("every source file is in a layer", () => {
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ file }) => rankIn(LAYERS, file) < 0)).toEqual([]);
});

test("imports point down the layers", () => {
  const upward = imports.filter(
    ({ file, target }) =>
      rankIn(LAYERS, target) >= 0 && rankIn(LAYERS, target) < rankIn(LAYERS, file),
  );
  expect(upward).toEqual([]);
});

test("the workspace's core imports no feature above it", () => {
  const isFeature = (path) => /^workspace\/[^/]+\//.test(path);
  const height = (path) => rankIn(WORKSPACE_CORE, path) + 1 || Number.POSITIVE_INFINITY;
  const upward = imports.filter(
    ({ file, target }) => isFeature(file) && isFeature(target) && height(target) > height(file),
  );
  expect(upward).toEqual([]);
});

test("discovery knows nothing of the workspace", () => {
  const known = imports.filter(
    ({ file, target }) => file.startsWith("discovery/") && target.startsWith("workspace/"),
  );
  expect(known).toEqual([]);
});

test("only the adapters see the SDK's server", () => {
  const users = imports.filter(({ target }) =>
    /^@modelcontextprotocol\/(sdk\/)?server/.test(target),
  );
  expect(users.filter(({ file }) => !file.startsWith("mcp/adapters/"))).toEqual([]);
});
