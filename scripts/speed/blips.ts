import { emptyInstall } from "../scene.ts";
import { serve, WITHOUT_MODEL } from "../served.ts";
import { call, type Endpoint, type ListedBlip } from "./caller.ts";
import { COMMON_WORD, MATCHES, RARE_WORDS, seedBlips } from "./many-blips.ts";
import { type Runner, race, timed } from "./race.ts";
import { count, ms, type Rig, type Row, ratio } from "./row.ts";

const PAGE = 50;
const TARGET = 2;

export interface BlipOptions {
  blips: number;
  postgres?: boolean;
}

interface Workspace {
  mcp: Endpoint;
  radarIds: string[];
}

interface Reading {
  what: string;
  /** The arguments of the request with that number. */
  request(workspace: Workspace, index: number): [tool: string, args: object];
  requests: number;
  /** How many blips each answer must hold. */
  answers: number;
  /** Whether the target applies. */
  bounded: boolean;
}

const READINGS: Reading[] = [
  {
    what: "read_radar",
    request: ({ radarIds }, index) => [
      "read_radar",
      { radarId: radarIds[index % radarIds.length], limit: PAGE },
    ],
    requests: RARE_WORDS,
    answers: PAGE,
    bounded: true,
  },
  {
    what: `search_blips for a word in ${MATCHES} blips`,
    request: (_, index) => ["search_blips", { query: `rare${index}`, limit: PAGE }],
    requests: RARE_WORDS,
    answers: MATCHES,
    bounded: true,
  },
  {
    what: "search_blips for a word in one blip of ten",
    request: () => ["search_blips", { query: COMMON_WORD, limit: PAGE }],
    requests: 50,
    answers: PAGE,
    bounded: false,
  },
];

export async function blipsAtScale(rig: Rig, { blips, postgres }: BlipOptions): Promise<Row[]> {
  const tenth = Math.round(blips / 10);
  const few = await startWorkspace(rig, { blips: tenth, postgres });
  const many = await startWorkspace(rig, { blips, postgres });

  const rows: Row[] = [];
  for (const reading of READINGS) {
    const { small, large } = await race(
      { small: reader(few, reading), large: reader(many, reading) },
      Array.from({ length: reading.requests }, (_, index) => index),
    );
    const what = `${reading.what}, ${count(blips)} blips`;
    rows.push([what, ms(large), `${count(tenth)} blips: ${ms(small)}`, ratio(large, small)]);
    if (reading.bounded && large > small * TARGET) {
      console.error(`${what}: more than ${TARGET} times as slow.`);
      process.exitCode = 1;
    }
  }
  return rows;
}

async function startWorkspace(rig: Rig, { blips, postgres }: BlipOptions): Promise<Workspace> {
  const install = await emptyInstall(rig, { postgres, env: WITHOUT_MODEL });
  const { token, radarIds } = await seedBlips(install, blips);
  const served = await serve(install);
  rig.later(served.stop);
  return { mcp: { url: `${served.url}/mcp`, token }, radarIds };
}

function reader(workspace: Workspace, { what, request, answers }: Reading): Runner<number> {
  return timed(async (index) => {
    const page = await call<{ blips: ListedBlip[] }>(workspace.mcp, ...request(workspace, index));
    if (page.blips.length !== answers) throw new Error(`${what} gave ${page.blips.length} blips.`);
  });
}
