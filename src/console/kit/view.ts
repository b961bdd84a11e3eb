import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ConsolePage, Flash, Outcome } from "./define.ts";
import type { FormValues } from "./fields.ts";
import type { PublicVisit } from "./visit.ts";

/** A form that was sent, and is shown again as it was typed. */
export interface Submission extends Pick<Outcome, "show"> {
  values: FormValues;
  refusal?: string;
  /** By the field's name. */
  faults?: Record<string, string>;
}

/** What components may know of the request that they are rendered for. */
export interface View {
  visit: PublicVisit;
  pages: readonly ConsolePage[];
  formToken: string;
  flash?: Flash;
  submission?: Submission;
  /** How many notifications are new to the person. */
  unseen?: number;
}

export const ViewContext = createContext<View | undefined>(undefined);

export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error("A console component was rendered outside a page.");
  return view;
}
