/** Measures the server: `npm run bench:speed -- DIR [PART…]`. docs/performance.md has the method. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Closers } from "../src/platform/closers.ts";
import { inTurn, markdownTable } from "./bench/figures.ts";
import { readSets } from "./bench/sets.ts";
import { footprint } from "./speed/footprint.ts";
import { graphAgainstScan } from "./speed/graph.ts";
import type { Rig, Row } from "./speed/row.ts";
import { searchAtScale, searchBesidePeers } from "./speed/search.ts";
import { throughput } from "./speed/throughput.ts";
import { addedToUpstreamCall } from "./speed/upstream-call.ts";

const PARTS: Record<string, (rig: Rig) => Promise<Row[]>> = {
  search: searchBesidePeers,
  scale: searchAtScale,
  throughput,
  upstream: addedToUpstreamCall,
  footprint,
  graph: graphAgainstScan,
};

const [folder, ...chosen] = process.argv.slice(2);
if (!folder || chosen.some((name) => !Object.hasOwn(PARTS, name))) {
  throw new Error(`Give a folder of sets, and then any of: ${Object.keys(PARTS).join(", ")}.`);
}
const sets = readSets(folder);
const parts = Object.entries(PARTS).filter(([name]) => !chosen.length || chosen.includes(name));

const rows = await inTurn(parts, async ([name, measure]) => {
  console.error(`Measuring ${name}…`);
  const closers = new Closers();
  const scratch = mkdtempSync(join(tmpdir(), "radar-speed-"));
  closers.add(() => rmSync(scratch, { recursive: true }));
  try {
    return await measure({ sets, scratch, later: (stop) => closers.add(stop) });
  } finally {
    await closers.closeAll();
  }
});
console.log(markdownTable(["What", "radar-mcp", "Compared with", "Ratio"], rows.flat()));
