import type { VNode } from "preact";
import type { Tone } from "./content.tsx";

/** A bar, filled from 0 to 1. It only illustrates: put the figure beside it. */
export function Meter({ share, tone = "accent" }: { share: number; tone?: Tone }): VNode {
  return (
    <span class={`meter tone-${tone}`}>
      <span style={{ width: `${(share * 100).toFixed(1)}%` }} />
    </span>
  );
}
