import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../src/platform/package.ts";
import { median } from "../bench/figures.ts";
import { startServer } from "../served.ts";
import {
  bodyOf,
  type Endpoint,
  headersFor,
  LIST_TOOLS,
  type Message,
  send,
  toolCall,
} from "./caller.ts";
import { startGateway } from "./gateway.ts";
import { count, type Rig, type Row, ratio } from "./row.ts";

const ROUNDS = 3;

type Load = [endpoint: Endpoint, message: Message];

export async function throughput(rig: Rig): Promise<Row[]> {
  const { mcp, radar } = await startGateway(rig);
  const script = packagePath("scripts/speed/plain-server.ts");
  const plain = await startServer(process.execPath, ["--import", "tsx", script]);
  rig.later(plain.stop);

  const [list, plainList] = await compare(rig, [mcp, LIST_TOOLS], [plain, LIST_TOOLS]);
  const [executed, direct] = await compare(
    rig,
    [radar, toolCall("radar_execute_tool", { tool_name: "whoami" })],
    [mcp, toolCall("whoami")],
  );
  const rate = (requests: number): string => `${count(requests)}/s`;
  return [
    ["tools/list on /mcp", rate(list), `McpServer: ${rate(plainList)}`, ratio(list, plainList)],
    ["whoami through execute", rate(executed), `on /mcp: ${rate(direct)}`, ratio(executed, direct)],
  ];
}

/** The median rate of each, over rounds that alternate. The first round only warms up. */
async function compare(rig: Rig, first: Load, second: Load): Promise<[number, number]> {
  const [firsts, seconds]: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    firsts.push(await requestsPerSecond(rig, first));
    seconds.push(await requestsPerSecond(rig, second));
  }
  return [median(firsts.slice(1)), median(seconds.slice(1))];
}

async function requestsPerSecond({ scratch }: Rig, [endpoint, message]: Load): Promise<number> {
  // `wrk` sees only the status, and a failed call has 200 too.
  await send(endpoint, message);
  const script = join(scratch, "post.lua");
  writeFileSync(script, `wrk.method = "POST"\nwrk.body = [[${bodyOf(message)}]]\n`);
  const headers = Object.entries(headersFor(endpoint)).flatMap((pair) => ["-H", pair.join(": ")]);
  const args = ["-t1", "-c10", "-d5s", "-s", script, ...headers, endpoint.url];
  const { stdout } = await promisify(execFile)("wrk", args);
  if (stdout.includes("Non-2xx")) throw new Error(`Requests were refused:\n${stdout}`);
  return Number(/Requests\/sec:\s+(\S+)/.exec(stdout)?.[1]);
}
