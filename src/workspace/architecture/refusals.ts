import { Refusal } from "../../platform/errors.ts";

type Code =
  | "lane_move_refused"
  | "marker_locked"
  | "not_a_boundary"
  | "not_accepted"
  | "not_an_adr"
  | "not_an_element"
  | "not_architecture"
  | "not_traceable"
  | "outside_seam"
  | "page_too_long"
  | "quote_ambiguous"
  | "quote_in_amendment"
  | "quote_moved"
  | "quote_not_found"
  | "quote_overlaps"
  | "same_boundary"
  | "still_needed"
  | "title_needed"
  | "title_taken";

/** Ends with a code, so that an agent can tell causes apart without reading the words. */
export function refusal(code: Code, sentence: string): Refusal {
  return new Refusal(`${sentence} (${code}).`);
}
