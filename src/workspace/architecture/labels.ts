const NUMBERED = /^ADR-(\d{1,9})(?:\s*[:–—-]|\s)\s*(?=\S)/i;

export function numberIn(title: string | null): number | null {
  const [, digits] = NUMBERED.exec(title ?? "") ?? [];
  return digits ? Number(digits) : null;
}

export function withoutNumber(title: string): string {
  return title.replace(NUMBERED, "");
}

export function numberLabel(number: number): string {
  return `ADR-${String(number).padStart(4, "0")}`;
}

export function labelOf(id: string, number: number | null): string {
  return number === null ? `ADR-${id.slice(0, 8)}` : numberLabel(number);
}
