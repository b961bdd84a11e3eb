import { createHash } from "node:crypto";
import { z } from "zod";
import type { Db } from "../../storage/database.ts";
import { openRadar } from "../access/readable.ts";
import { type BlipSummary, summarizeBlips } from "../blips/summaries.ts";
import type { Context } from "../context.ts";
import { pageOf, readCursor } from "../cursor.ts";
import { uuid } from "../fields.ts";
import type { Radar } from "../model.ts";
import { compileSearch, type Search, type SearchTerms } from "./compile.ts";
import { findHits, type Hit } from "./hits.ts";
import { inside, outside } from "./selection.ts";

interface SearchRequest extends SearchTerms {
  preferRadarId?: string;
  limit: number;
  cursor?: string;
}

interface SearchPage {
  search: Search;
  blips: BlipSummary[];
  nextCursor: string | null;
  preferredRadar: Radar | undefined;
  preferredBlipIds: string[];
}

type Position = Hit & { preferred: boolean };

const position = z.object({
  preferred: z.boolean(),
  rank: z.int().min(0).max(9),
  time: z.int(),
  id: uuid,
  /** The first page's time, so that `after:7d` means the same on every page. */
  asOf: z.int().min(0).max(Date.UTC(9999)),
});

export async function searchPage(context: Context, request: SearchRequest): Promise<SearchPage> {
  const { preferRadarId, limit, cursor } = request;
  const terms = fingerprint(request);
  const start = readCursor(cursor, position.extend({ terms: z.literal(terms) }));
  const asOf = start?.asOf ?? context.now();
  const search = await compileSearch(context, request, asOf);
  const preferredRadar = preferRadarId ? await openRadar(context, preferRadarId) : undefined;

  const hits = await preferredFirst(context.db, search, preferredRadar, start, limit + 1);
  const { items, nextCursor } = pageOf(hits, limit, (hit) => ({ ...hit, asOf, terms }));
  const blips = await summarizeBlips(
    context,
    items.map(({ id }) => id),
  );
  const preferredBlipIds = items.filter(({ preferred }) => preferred).map(({ id }) => id);
  return { search, blips, nextCursor, preferredRadar, preferredBlipIds };
}

/** Everything that decides the matches and their order. The limit may change between pages. */
function fingerprint(request: SearchRequest): string {
  const { query = "", radarId, preferRadarId, tag, state, kind, status } = request;
  const terms = JSON.stringify([query.trim(), radarId, preferRadarId, tag, state, kind, status]);
  return createHash("sha256").update(terms).digest("base64url").slice(0, 12);
}

/** Two searches, one after the other, so that each can use its indexes. */
async function preferredFirst(
  db: Db,
  { selection, ranking }: Search,
  radar: Radar | undefined,
  start: Position | undefined,
  size: number,
): Promise<Position[]> {
  const pastPreferred = start?.preferred === false;
  const first =
    radar && !pastPreferred
      ? await findHits(db, inside(db, selection, radar), { ranking, start, size })
      : [];
  const others = radar ? outside(db, selection, radar) : selection;
  const window = { ranking, start: pastPreferred ? start : undefined, size: size - first.length };
  const rest = window.size > 0 ? await findHits(db, others, window) : [];
  return [
    ...first.map((hit) => ({ ...hit, preferred: true })),
    ...rest.map((hit) => ({ ...hit, preferred: false })),
  ];
}
