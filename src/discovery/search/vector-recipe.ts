import { createHash } from "node:crypto";
import type { Embedder } from "../model/model.ts";
import type { ToolText } from "./tool-text.ts";
import { normalise, type Vector, weightedSum } from "./vectors.ts";

type Blend = [weight: number, text: string][];

/** The texts that a tool's vector is made of: each blend is normalised, and the blends averaged. */
function recipeFor({ source, name, description, parameters, examples }: ToolText): Blend[] {
  const title = `${source} ${name}`;
  const summary = `${title}: ${description}`;
  const definition: Blend = [
    [0.4, summary],
    [0.4, parameters ? `${summary} ${parameters}` : summary],
    [0.2, title],
  ];
  return examples.length > 0 ? [definition, examples.map((text) => [1, text])] : [definition];
}

/** Covers the weights as well as the texts, so that a new recipe finds no old vectors. */
export function textHash(text: ToolText): string {
  return createHash("sha256")
    .update(JSON.stringify(recipeFor(text)))
    .digest("hex")
    .slice(0, 32);
}

/** Asks for one text at a time, so that a query never waits behind more than one. */
export async function embedTool(text: ToolText, { embed }: Embedder): Promise<Vector> {
  const embedded = new Map<string, Vector>();
  const blends: [number, Vector][] = [];
  for (const blend of recipeFor(text)) {
    const parts: [number, Vector][] = [];
    for (const [weight, passage] of blend) {
      const vector = embedded.get(passage) ?? (await embed(passage));
      embedded.set(passage, vector);
      parts.push([weight, vector]);
    }
    blends.push([1, normalise(weightedSum(parts))]);
  }
  return normalise(weightedSum(blends));
}
