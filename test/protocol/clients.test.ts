import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect } from "vitest";
import { packagePath } from "../../src/platform/package.ts";
import { textOf } from "../support/client.ts";
import { namesIn, RADAR_TOOLS, WITHOUT_MODEL } from "../support/radar.ts";
import { clientOf, ERAS, overHttp, test } from "./scene.ts";

const REVISIONS = { legacy: "2025-11-25", modern: "2026-07-28" };
const PYTHON = process.env.TEST_PYTHON;

const SEEN = {
  before: RADAR_TOOLS,
  result: expect.objectContaining({ email: expect.stringContaining("@") }),
  after: [...RADAR_TOOLS, "whoami"],
};

async function searchExecuteRelist(sdk) {
  const listed = async () => namesIn((await sdk.listTools()).tools);
  const call = async (name, args) =>
    JSON.parse(textOf(await sdk.callTool({ name, arguments: args })));
  const before = await listed();
  const { tools } = await call("radar_search", { query: "whoami" });
  const result = await call("radar_execute_tool", { tool_name: tools[0].name });
  return { before, result, after: await listed() };
}

describe("TypeScript 1.x searches, executes and lists again", () => {
  test("over HTTP", async ({ start }) => {
    const ada = await (await start({ env: WITHOUT_MODEL })).signUp("ada", { path: "/radar" });

    expect(await searchExecuteRelist(ada.sdk)).toEqual(SEEN);
  });

  test("over stdio", async ({ cli }) => {
    const owner = await cli.withEnv(WITHOUT_MODEL).stdio();

    expect(await searchExecuteRelist(owner.sdk)).toEqual(SEEN);
  });
});

describe.for(ERAS)("in the %s era", (era) => {
  async function expectTypeScriptToWork(transport) {
    const client = clientOf(era);
    await client.connect(transport);
    if (era === "modern") await client.listen({ toolsListChanged: true });

    expect(client.getNegotiatedProtocolVersion()).toBe(REVISIONS[era]);
    expect(await searchExecuteRelist(client)).toEqual(SEEN);
    await expect.poll(() => client.changes).toBeGreaterThan(0);
  }

  async function expectPythonToWork(target) {
    const script = packagePath("test/protocol/python-client.py");
    const mode = era === "modern" ? "auto" : "legacy";
    const { stdout } = await promisify(execFile)(PYTHON, [script, mode, JSON.stringify(target)]);

    expect(JSON.parse(stdout)).toEqual({ ...SEEN, revision: REVISIONS[era] });
  }

  test("TypeScript 2.x does so over HTTP, and hears of the change", async ({ start }) => {
    const app = await start({ env: WITHOUT_MODEL });
    await expectTypeScriptToWork(overHttp(`${app.url}/radar`, (await app.signUp("ada")).token));
  });

  test("TypeScript 2.x does so over stdio, and hears of the change", async ({ overStdio }) => {
    await expectTypeScriptToWork(overStdio({}));
  });

  test.skipIf(!PYTHON)("Python does so over HTTP", async ({ start }) => {
    const app = await start({ env: WITHOUT_MODEL });
    const { token } = await app.signUp("ada");
    await expectPythonToWork({ url: `${app.url}/radar`, token: token.secret });
  });

  test.skipIf(!PYTHON)("Python does so over stdio", async ({ cli }) => {
    await expectPythonToWork({ ...cli.stdioCommand(), env: WITHOUT_MODEL });
  });
});
