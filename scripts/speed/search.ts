import { largeCatalog, shuffled } from "../bench/large-catalog.ts";
import type { BenchSet } from "../bench/sets.ts";
import { type Endpoint, send, toolCall } from "./caller.ts";
import { startGateway } from "./gateway.ts";
import { fastMcpSearch, ratelSearch } from "./peers.ts";
import { type Runner, race, timed } from "./race.ts";
import { count, ms, type Rig, type Row, ratio } from "./row.ts";

const QUERIES = 240;
/** Ratel needs many minutes to embed a whole set. Fewer tools can only make its search quicker. */
const RATEL_TOOLS = 100;

/** Each is asked once, so nothing can be answered from a cache. */
export function sampleQueries({ queries }: BenchSet): string[] {
  const texts = new Set(queries.map(({ query }) => query.slice(0, 2000)));
  return shuffled([...texts], 1).slice(0, QUERIES);
}

export function searcher(endpoint: Endpoint, tool = "radar_search"): Runner<string> {
  return timed((query) => send(endpoint, toolCall(tool, { query })));
}

export async function searchBesidePeers(rig: Rig): Promise<Row[]> {
  const rows: Row[] = [];
  for (const set of rig.sets) {
    const { tools = [] } = set;
    if (tools.length < 2000) continue;
    const { ours, fastMcp, ratel } = await race(
      {
        ours: searcher((await startGateway(rig, tools)).radar),
        fastMcp: searcher(await fastMcpSearch(rig, tools), "search_tools"),
        ratel: await ratelSearch(rig, tools.slice(0, RATEL_TOOLS)),
      },
      sampleQueries(set),
    );
    const what = `Search, ${count(tools.length)} tools`;
    rows.push(
      [what, ms(ours), `FastMCP: ${ms(fastMcp)}`, ratio(ours, fastMcp)],
      [what, ms(ours), `Ratel, ${RATEL_TOOLS} tools: ${ms(ratel)}`, ratio(ours, ratel)],
    );
  }
  return rows;
}

export async function searchAtScale(rig: Rig): Promise<Row[]> {
  const [few, many] = [largeCatalog(rig.sets, 500), largeCatalog(rig.sets, 50_000)];
  const { small, large } = await race(
    {
      small: searcher((await startGateway(rig, few.tools)).radar),
      large: searcher((await startGateway(rig, many.tools)).radar),
    },
    sampleQueries(many),
  );
  return [["Search, 50,000 tools", ms(large), `500 tools: ${ms(small)}`, ratio(large, small)]];
}
