import { isDeepStrictEqual } from "node:util";
import type { Refusal } from "../../platform/errors.ts";
import { BODY_LENGTH } from "../blips/fields.ts";
import { saveBlip } from "../blips/store.ts";
import type { Change } from "../context.ts";
import type { Blip } from "../model.ts";
import { endOf, type Marker, parseMarkers, type Rewording, render, sourceOf } from "./markers.ts";
import type { Adr, Anchor, Register } from "./model.ts";
import { notOnRadar } from "./open.ts";
import {
  asPage,
  type Choice,
  choosePassage,
  findPassages,
  type Page,
  type Passage,
} from "./passages.ts";
import { refusal } from "./refusals.ts";
import { loadPages } from "./register.ts";

export interface AnchorRequest extends Choice {
  quote: string;
  with: string;
  pageId?: string;
}

/** A new ADR, and the register as it was before it. */
interface Proposal {
  adr: Blip;
  register: Register;
}

/** Wraps each quoted passage in a marker that names the new ADR. */
export async function anchor(
  change: Change,
  proposal: Proposal,
  requests: AnchorRequest[],
): Promise<void> {
  if (requests.length === 0) return;
  const { id: adrId, radarId } = proposal.adr;
  const charter = (await loadPages(change.db, radarId)).map(asPage);
  const anchors = requests.map((request): Anchor => {
    const passage = locate(proposal, charter, request);
    mark(proposal, passage, { adrId, with: request.with });
    return { pageId: passage.page.blip.id, quote: request.quote, with: request.with };
  });

  for (const page of charter) {
    if (anchors.some(({ pageId }) => pageId === page.blip.id)) await savePage(change, page);
  }
  await change.db
    .insertInto("anchors")
    .values(anchors.map((each, position) => ({ ...each, adrId, position })))
    .execute();
}

function locate({ register }: Proposal, charter: Page[], request: AnchorRequest): Passage {
  const { quote, pageId } = request;
  const pages = pageId ? charter.filter(({ blip }) => blip.id === pageId) : charter;
  if (pageId && pages.length === 0) throw notOnRadar("charter page");
  const matches = findPassages(pages, quote);
  if (matches.length === 0) throw missingQuote(register, pages, quote);
  return choosePassage(matches, pageId ? request : {});
}

function missingQuote(register: Register, pages: Page[], quote: string): Refusal {
  const pageIds = new Set(pages.map(({ blip }) => blip.id));
  const quoted = [...register.adrs.values()].flatMap((adr) =>
    adr.anchors
      .filter((each) => pageIds.has(each.pageId) && each.with.includes(quote))
      .map((each) => ({ adr, original: each.quote })),
  );
  const source = quoted.findLast(({ adr }) => adr.lane === "accepted") ?? quoted.at(-1);
  if (source) {
    return refusal(
      "quote_in_amendment",
      `"${quote}" is only in the wording of ${named(source.adr)}: quote what that rewords, "${source.original}"`,
    );
  }
  return refusal(
    "quote_not_found",
    `"${quote}" was not found outside code and link targets: copy it exactly from read_architecture's written view`,
  );
}

function mark(proposal: Proposal, passage: Passage, rewording: Rewording): void {
  const { page, start, quote } = passage;
  const met = page.markers.find((marker) => marker.start < endOf(passage) && start < endOf(marker));
  if (met) {
    requireFree(proposal, passage, met);
    met.rewordings.push(rewording);
  } else {
    page.markers.push({ start, quote, rewordings: [rewording] });
    page.markers.sort((a, b) => a.start - b.start);
  }
}

function requireFree({ adr, register }: Proposal, { start, quote }: Passage, marker: Marker): void {
  if (marker.rewordings.some(({ adrId }) => adrId === adr.id)) {
    throw refusal(
      "quote_overlaps",
      `"${quote}" overlaps another anchor of this proposal: merge them`,
    );
  }
  const holders = marker.rewordings.flatMap(({ adrId }) => register.adrs.get(adrId) ?? []);
  const rival = holders.findLast(
    ({ id, lane }) => id !== adr.supersedesId && (lane === "proposed" || lane === "accepted"),
  );
  if (start !== marker.start || quote !== marker.quote) {
    const holder = rival ?? holders.at(-1);
    throw refusal(
      "quote_overlaps",
      `"${quote}" overlaps the passage "${marker.quote}" of ${holder ? named(holder) : "a marker"}: quote exactly that, or none of it`,
    );
  }
  if (!rival) return;
  const remedy = rival.lane === "accepted" ? "name it in supersedes" : "decide that one first";
  throw refusal("quote_overlaps", `"${quote}" is held by ${named(rival)}: ${remedy}`);
}

function named({ label, lane, id }: Adr): string {
  return `${label} (${lane}, id ${id})`;
}

/** Only the body is saved: a title or tag that came from the marked words stays as it was. */
async function savePage(change: Change, { blip, written, markers }: Page): Promise<void> {
  const body = render({ written, markers }, sourceOf);
  if (body.length > BODY_LENGTH) {
    throw refusal(
      "page_too_long",
      `The markers would take page ${blip.id} past ${BODY_LENGTH.toLocaleString("en-US")} characters: move some of its text to another page`,
    );
  }
  if (!isDeepStrictEqual(parseMarkers(body), { written, markers })) {
    throw refusal(
      "quote_overlaps",
      `A quote on page ${blip.id} touches text that reads as part of a marker: put that text in code first`,
    );
  }
  await saveBlip(change, blip, { body });
}
