import type { ToolText } from "./tool-text.ts";
import { terms } from "./words.ts";

const FIELD_WEIGHTS = { name: 2, source: 1, description: 1, examples: 0.5, parameters: 0.3 };
const SATURATION = 1.2;
const LENGTH_NORMALISATION = 0.75;

type Field = keyof typeof FIELD_WEIGHTS;
const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];

export type FieldTerms = Record<Field, string[]>;

export function fieldTerms(text: ToolText): FieldTerms {
  return {
    name: terms(text.name),
    source: terms(text.source),
    description: terms(text.description),
    examples: terms(text.examples.join(" ")),
    parameters: terms(text.parameters),
  };
}

/** The tools that hold a term, by position, and how strongly each does, from 0 to 1. */
interface Postings {
  tools: number[];
  strengths: number[];
}

/** BM25F over a fixed list of tools. */
export class KeywordIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #size: number;

  constructor(tools: readonly FieldTerms[]) {
    this.#size = tools.length;
    const meanLengths = FIELDS.map((field) => meanLength(tools, field));
    tools.forEach((tool, position) => {
      for (const [term, frequency] of weightedFrequencies(tool, meanLengths)) {
        const postings = this.#postings.get(term) ?? { tools: [], strengths: [] };
        postings.tools.push(position);
        postings.strengths.push(frequency / (frequency + SATURATION));
        this.#postings.set(term, postings);
      }
    });
  }

  /**
   * The share of the query that each tool accounts for. Words that no tool has count against all,
   * so it lies between 0 and 1 in any catalog and one stray word in a long request adds little.
   */
  coverage(query: string): Float32Array {
    const matches = [...new Set(terms(query))].map((term) => {
      const postings = this.#postings.get(term) ?? { tools: [], strengths: [] };
      return { ...postings, idf: this.#idf(postings.tools.length) };
    });
    const totalIdf = matches.reduce((sum, { idf }) => sum + idf, 0);

    const coverage = new Float32Array(this.#size);
    for (const { tools, strengths, idf } of matches) {
      for (let i = 0; i < tools.length; i++) {
        const tool = tools[i] as number;
        coverage[tool] = (coverage[tool] as number) + (idf / totalIdf) * (strengths[i] as number);
      }
    }
    return coverage;
  }

  #idf(toolsWithTerm: number): number {
    return Math.log(1 + (this.#size - toolsWithTerm + 0.5) / (toolsWithTerm + 0.5));
  }
}

/** Among the tools that have the field: most have no examples, which should not shorten the mean. */
function meanLength(tools: readonly FieldTerms[], field: Field): number {
  const lengths = tools.map((tool) => tool[field].length).filter((length) => length > 0);
  return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
}

function weightedFrequencies(tool: FieldTerms, meanLengths: number[]): Map<string, number> {
  const frequencies = new Map<string, number>();
  FIELDS.forEach((field, i) => {
    const relativeLength = tool[field].length / (meanLengths[i] as number);
    const weight = FIELD_WEIGHTS[field] / (1 + LENGTH_NORMALISATION * (relativeLength - 1));
    for (const term of tool[field]) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
  });
  return frequencies;
}
