import { capture } from "../blips/capture.ts";
import { loadBlip, openBlip } from "../blips/open.ts";
import { place } from "../blips/placement.ts";
import { saveBlip } from "../blips/store.ts";
import { type Change, type Context, transact } from "../context.ts";
import type { Blip, Radar } from "../model.ts";
import { type AnchorRequest, anchor } from "./anchoring.ts";
import { numberLabel, withoutNumber } from "./labels.ts";
import { type Adr, type AdrLane, isAdrLane, type Register } from "./model.ts";
import { notOnRadar, openElement, openToWrite, requireArchitecture } from "./open.ts";
import { refusal } from "./refusals.ts";
import { loadRegister } from "./register.ts";

export const DECISIONS = ["accept", "reject", "repeal"] as const;
type Decision = (typeof DECISIONS)[number];

const LANE_AFTER: Record<Decision, AdrLane> = {
  accept: "accepted",
  reject: "rejected",
  repeal: "repealed",
};

const MOVES: [from: AdrLane, to: AdrLane][] = [
  ["proposed", "accepted"],
  ["proposed", "rejected"],
  ["accepted", "repealed"],
];

interface NewAdr {
  radarId: string;
  title: string;
  rationale: string;
  anchors?: AnchorRequest[];
  amends?: string[];
  supersedes?: string;
}

export function proposeAdr(context: Context, input: NewAdr): Promise<Adr> {
  const { radarId, title, rationale, anchors = [], amends = [], supersedes } = input;
  return transact(context, async (change) => {
    const radar = await openToWrite(change, radarId);
    const register = await loadRegister(change.db, radar.id);
    const number = nextNumber(register);
    const adr = await capture(change, radar, {
      title: `${numberLabel(number)}: ${withoutNumber(title)}`,
      body: rationale,
      status: "proposed",
      supersedes,
    });
    await change.db.insertInto("adrs").values({ blipId: adr.id, number }).execute();
    await amend(change, register, adr.id, amends);
    await anchor(change, { adr, register }, anchors);
    return loadAdr(change, adr);
  });
}

export function decideAdr(
  context: Context,
  id: string,
  decision: Decision,
): Promise<{ adr: Adr; filed: string[] }> {
  return transact(context, async (change) => {
    const { blip, radar } = await openBlip(change, id, "editor");
    requireArchitecture(radar);
    if (!isAdrLane(blip.status)) {
      throw refusal("not_an_adr", "That blip is not an ADR: read_architecture lists them");
    }
    const lane = LANE_AFTER[decision];
    const filed =
      lane === blip.status
        ? []
        : await followMove(change, radar, blip, await moveTo(change, radar, blip, lane));
    return { adr: await loadAdr(change, blip), filed };
  });
}

/** What can still be decided about an ADR in this lane. */
export function decisionsFrom(lane: AdrLane): Decision[] {
  return DECISIONS.filter((decision) =>
    MOVES.some(([from, to]) => from === lane && to === LANE_AFTER[decision]),
  );
}

/** Refuses a lane move that is no decision, and gives one its effects. Returns the ids repealed. */
export async function followMove(
  change: Change,
  radar: Radar,
  before: Blip,
  blip: Blip,
): Promise<string[]> {
  if (!MOVES.some(([from, to]) => from === before.status && to === blip.status)) {
    throw refusal(
      "lane_move_refused",
      `Nothing moves from ${before.status} to ${blip.status ?? "no lane"}: a proposed ADR is accepted or rejected, and an accepted one is repealed`,
    );
  }
  if (blip.status !== "accepted") return [];
  await ratify(change, blip);
  const replaced = blip.supersedesId ? await loadBlip(change.db, blip.supersedesId) : undefined;
  if (replaced?.status !== "accepted") return [];
  await moveTo(change, radar, replaced, "repealed");
  return [replaced.id];
}

function moveTo(change: Change, radar: Radar, blip: Blip, lane: AdrLane): Promise<Blip> {
  return saveBlip(change, blip, place(radar, blip, { status: lane }));
}

async function ratify({ db, now }: Change, { id }: Blip): Promise<void> {
  await db
    .insertInto("adrs")
    .values({ blipId: id, ratifiedAt: now() })
    .onConflict((conflict) =>
      conflict
        .column("blipId")
        .doUpdateSet({ ratifiedAt: now() })
        .where("adrs.ratifiedAt", "is", null),
    )
    .execute();
}

function nextNumber({ adrs }: Register): number {
  return [...adrs.values()].reduce((highest, { number }) => Math.max(highest, number ?? 0), 0) + 1;
}

async function amend(
  { db }: Change,
  register: Register,
  adrId: string,
  ids: string[],
): Promise<void> {
  for (const [position, id] of [...new Set(ids)].entries()) {
    const element = await openElement(db, register, id);
    await db.insertInto("amendments").values({ adrId, position, elementId: element.id }).execute();
  }
}

async function loadAdr({ db }: Change, { id, radarId }: Blip): Promise<Adr> {
  const adr = (await loadRegister(db, radarId)).adrs.get(id);
  if (!adr) throw notOnRadar("ADR");
  return adr;
}
