import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/platform/clock.ts";
import { messageOf } from "../../src/platform/errors.ts";
import { reserveNginx } from "../nginx.ts";
import { emptyInstall, type Scene, serviceUrl } from "../scene.ts";
import { newToken, type Served, serve, WITHOUT_MODEL } from "../served.ts";
import { allBlips, call, type Endpoint } from "../speed/caller.ts";
import { count } from "../speed/row.ts";
import { loggedErrors, missingFrom, type Options, type Outcome, together } from "./trial.ts";

const CLIENTS = 10;
/** nginx leaves a server that has failed alone for ten seconds, counted in whole ones. */
const UNTIL_TRIED_AGAIN = 12 * SECOND;

interface Span {
  from: number;
  to: number;
}

interface Traffic {
  requests: number;
  /** The ids of the blips. */
  acknowledged: string[];
  failures: (Span & { reason: string })[];
}

export async function replicas(scene: Scene, { losses }: Options): Promise<Outcome> {
  const proxy = await reserveNginx(scene.later);
  const env = { ...proxy.env, ...WITHOUT_MODEL, REDIS_URL: serviceUrl("TEST_REDIS_URL") };
  const install = await emptyInstall(scene, { postgres: true, env });
  const token = await newToken(install);
  const started: Served[] = [];
  const start = async (port = "0"): Promise<Served> => {
    const served = await serve(install, "--port", port);
    scene.later(served.stop);
    started.push(served);
    return served;
  };
  let [victim, survivor] = [await start(), await start()];
  await proxy.serve([victim, survivor]);
  const mcp = { url: `${proxy.url}/mcp`, token };
  const radar = { url: `${proxy.url}/radar`, token };
  const { id: radarId } = await call(mcp, "create_radar", { name: "Replicas" });

  const ending = new AbortController();
  scene.later(() => ending.abort());
  const running = keepCalling(radar, radarId, ending.signal);
  const deaths: Span[] = [];
  while (deaths.length < losses) {
    await sleep(deaths.length === 0 ? 2 * SECOND : UNTIL_TRIED_AGAIN);
    const from = performance.now();
    await victim.stop("SIGKILL");
    deaths.push({ from, to: performance.now() });
    await sleep(3 * SECOND);
    [victim, survivor] = [survivor, await start(new URL(victim.url).port)];
  }
  ending.abort();
  const { requests, acknowledged, failures } = await running;
  await call(radar, "radar_manage_cache", { action: "clear" });

  const wasInFlight = (request: Span): boolean =>
    deaths.some((death) => request.from <= death.to && request.to >= death.from);
  const others = failures.filter((failure) => !wasInFlight(failure));
  const blips = await allBlips(mcp, "read_radar", { radarId });
  const lost = missingFrom(new Set(blips.map(({ id }) => id)), acknowledged);
  return {
    figures: [
      ["Replicas lost", count(losses)],
      ["Requests", count(requests)],
      ["Failed while in flight", count(failures.length - others.length)],
      ["Failed otherwise", count(others.length)],
      ["Acknowledged writes", count(acknowledged.length)],
      ["Of those, lost", count(lost.length)],
    ],
    faults: [
      ...others.map(({ reason }) => reason),
      ...lost.map((id) => `Lost: ${id}`),
      ...started.flatMap(loggedErrors),
    ],
  };
}

/** Each client writes a blip and reads it back, from whichever replica has its turn. */
async function keepCalling(radar: Endpoint, radarId: string, end: AbortSignal): Promise<Traffic> {
  const traffic: Traffic = { requests: 0, acknowledged: [], failures: [] };
  const execute = (tool: string, args: object): Promise<{ id: string } | undefined> => {
    const from = performance.now();
    traffic.requests++;
    return call(radar, "radar_execute_tool", { tool_name: tool, arguments: args }).catch(
      (error) => {
        traffic.failures.push({ from, to: performance.now(), reason: messageOf(error) });
        return undefined;
      },
    );
  };
  await together(CLIENTS, async () => {
    while (!end.aborted) {
      const blip = await execute("create_blip", { radarId, body: "Written through the proxy." });
      if (!blip) continue;
      traffic.acknowledged.push(blip.id);
      await execute("get_blip", { blipId: blip.id });
    }
  });
  return traffic;
}
