import { inject } from "vitest";
import { startUpstream } from "./upstreams.ts";

export const RADAR_TOOLS = ["radar_search", "radar_execute_tool", "radar_manage_cache"];

/** Null on a machine that cannot download the model. */
export const MODEL_FOLDER = inject("modelFolder");

/** Variables under which the model fails at once, for tests that have no use for it. */
export const WITHOUT_MODEL = { RADAR_MODEL: "no model" };

export const namesIn = (tools = []) => tools.map((tool) => tool.name);

/** A ready app with one upstream of these tools behind it, and ada's client of its `/radar`. */
export async function radarOver(start, name, tools, options = {}) {
  const upstream = await startUpstream(name, tools);
  const app = await (await start({ servers: [upstream.config], ...options })).ready();
  return { app, upstream, radar: await app.signUp("ada", { path: "/radar" }) };
}
