import { z } from "zod";
import { webUrl } from "../blips/fields.ts";

export const lookback = z.enum(["day", "week", "month", "year", "forever"]);

/** In its normal spelling and without a fragment, so that one feed has one URL. */
export const feedUrl = webUrl.transform((text) => new URL(text).href.replace(/#.*/, ""));
