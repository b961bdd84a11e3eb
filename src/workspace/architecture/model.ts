const ADR_LANES = ["proposed", "accepted", "rejected", "repealed"] as const;
export type AdrLane = (typeof ADR_LANES)[number];

export function isAdrLane(status: string | null): status is AdrLane {
  return ADR_LANES.some((lane) => lane === status);
}

export interface Anchor {
  pageId: string;
  quote: string;
  with: string;
}

export interface Adr {
  kind: "adr";
  id: string;
  number: number | null;
  label: string;
  /** Without the number. */
  title: string | null;
  lane: AdrLane;
  ratifiedAt: number | null;
  supersedes: string | null;
  /** The first successor that was accepted. A proposal has replaced nothing yet. */
  supersededBy: string | null;
  anchors: Anchor[];
  amends: string[];
}

interface Part {
  id: string;
  title: string;
  amendedBy: Adr[];
  updatedAt: number;
}

export interface Boundary extends Part {
  kind: "boundary";
  external: boolean;
  owns: string[];
}

export interface Contract extends Part {
  kind: "contract";
  version: string | null;
  a: Boundary;
  b: Boundary;
}

export type Element = Boundary | Contract;

/** All that a radar holds besides its charter, by id and without bodies. */
export interface Register {
  radarId: string;
  /** Those ever accepted, in that order, then the proposed, then the rejected. */
  adrs: Map<string, Adr>;
  /** Oldest first, as are the contracts. */
  boundaries: Map<string, Boundary>;
  contracts: Map<string, Contract>;
}

export function findElement(register: Register, id: string): Element | undefined {
  return register.boundaries.get(id) ?? register.contracts.get(id);
}

interface Seam {
  contract: Contract;
  side: "a" | "b";
  counterparty: Boundary;
}

export function seamsOf({ contracts }: Register, boundaryId: string): Seam[] {
  return [...contracts.values()].flatMap((contract): Seam[] => {
    const { a, b } = contract;
    if (a.id === boundaryId) return [{ contract, side: "a", counterparty: b }];
    return b.id === boundaryId ? [{ contract, side: "b", counterparty: a }] : [];
  });
}
