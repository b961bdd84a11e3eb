import type { Change } from "./context.ts";
import type { Blip, Radar } from "./model.ts";

/** What a template adds to the tools that work on any radar. A refusal undoes the whole change. */
export interface TemplateRules {
  /** After a blip was captured onto the radar, edited on it or moved to it. */
  blipSaved(change: Change, radar: Radar, blip: Blip, before?: Blip): Promise<void>;
  /** Before a blip is deleted, or moved to another radar. */
  blipLeaving(change: Change, blip: Blip, how: "deleted" | "moved"): Promise<void>;
  /** Before the radar takes another template. */
  templateLeaving(change: Change, radar: Radar): Promise<void>;
}

export type RulesByTemplate = Partial<Record<Radar["template"], TemplateRules>>;
