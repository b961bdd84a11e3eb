import { z } from "zod";
import { Refusal } from "../../platform/errors.ts";
import { given } from "../fields.ts";
import type { Radar } from "../model.ts";
import { TEMPLATES } from "./templates.ts";

const axes = z.object({
  surface: z.enum([
    "default",
    "paper",
    "parchment",
    "noir",
    "fog",
    "terminal",
    "blueprint",
    "bubblegum",
    "mint",
    "dusk",
  ]),
  pattern: z.enum(["none", "grid", "dots", "stripes", "checks", "stars", "scanlines", "weave"]),
  bodyFont: z.enum(["serif", "sans", "mono", "marker", "poster"]),
  chromeFont: z.enum(["mono", "sans", "serif"]),
  corners: z.enum(["soft", "sharp", "round"]),
  rule: z.enum(["hairline", "none", "dashed", "double", "ornament"]),
  density: z.enum(["cosy", "roomy"]),
  cursor: z.enum(["default", "pointer", "crosshair", "help", "cell"]),
  headline: z.enum(["plain", "underline", "blocked", "outline", "shadow"]),
});
type Theme = z.output<typeof axes>;

const PLAIN: Theme = {
  surface: "default",
  pattern: "none",
  bodyFont: "serif",
  chromeFont: "mono",
  corners: "soft",
  rule: "hairline",
  density: "cosy",
  cursor: "default",
  headline: "plain",
};

/** How each differs from the plain theme. */
export const PRESETS = {
  plain: {},
  paper: { surface: "paper", chromeFont: "sans", density: "roomy" },
  press: {
    surface: "parchment",
    corners: "sharp",
    rule: "double",
    density: "roomy",
    headline: "underline",
  },
  noir: { surface: "noir", corners: "sharp", density: "roomy" },
  studio: {
    surface: "fog",
    bodyFont: "sans",
    chromeFont: "sans",
    corners: "round",
    density: "roomy",
  },
  terminal: {
    surface: "terminal",
    pattern: "scanlines",
    bodyFont: "mono",
    corners: "sharp",
    rule: "dashed",
    cursor: "cell",
    headline: "blocked",
  },
  blueprint: {
    surface: "blueprint",
    pattern: "grid",
    bodyFont: "mono",
    corners: "sharp",
    cursor: "crosshair",
    headline: "outline",
  },
  geocities: {
    surface: "bubblegum",
    pattern: "stars",
    bodyFont: "marker",
    chromeFont: "sans",
    corners: "round",
    rule: "ornament",
    cursor: "help",
    headline: "shadow",
  },
  arcade: {
    surface: "dusk",
    pattern: "checks",
    bodyFont: "sans",
    corners: "round",
    rule: "none",
    cursor: "pointer",
    headline: "blocked",
  },
  garden: {
    surface: "mint",
    pattern: "weave",
    bodyFont: "sans",
    chromeFont: "sans",
    corners: "round",
    rule: "none",
    density: "roomy",
  },
} satisfies Record<string, Partial<Theme>>;

export const themeChanges = z
  .strictObject({ preset: z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]), ...axes.shape })
  .partial();

export function themeOf({ theme }: Radar): Radar["theme"] {
  return { ...PLAIN, ...theme };
}

/** All nine axes after `changes`. A preset starts afresh, and axes sent with it override it. */
export function restyle(
  radar: Radar,
  { preset, ...chosen }: z.output<typeof themeChanges>,
): Radar["theme"] {
  if (TEMPLATES[radar.template].layout === "board") {
    throw new Refusal(`A ${radar.template} radar takes no theme: change its template first.`);
  }
  return { ...PLAIN, ...(preset ? PRESETS[preset] : radar.theme), ...given(chosen) };
}
