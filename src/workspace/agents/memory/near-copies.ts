import { compareText } from "../../../platform/text.ts";
import type { Memory } from "../model.ts";

const SAME_NAME = 0.6;
const SAME_SUBJECT = 0.5;
const SHOWN = 3;

type Heading = Pick<Memory, "name" | "description">;

/** The names of the memories that most look like a new one, closest first. */
export function nearCopies(draft: Heading, existing: Heading[]): string[] {
  const [nameWords, subjectWords] = [wordsOf(draft.name), subjectOf(draft)];
  return existing
    .map((memory) => ({
      name: memory.name,
      byName: jaccard(nameWords, wordsOf(memory.name)),
      bySubject: jaccard(subjectWords, subjectOf(memory)),
    }))
    .filter(({ byName, bySubject }) => byName >= SAME_NAME || bySubject >= SAME_SUBJECT)
    .sort((a, b) => b.byName + b.bySubject - a.byName - a.bySubject || compareText(a.name, b.name))
    .slice(0, SHOWN)
    .map(({ name }) => name);
}

function subjectOf({ name, description }: Heading): Set<string> {
  return wordsOf(`${name} ${description}`);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu));
}

function jaccard(one: Set<string>, other: Set<string>): number {
  const common = [...one].filter((word) => other.has(word)).length;
  return common / (one.size + other.size - common);
}
