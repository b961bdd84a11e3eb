import type { BlipSummary } from "../blips/summaries.ts";
import type { Context } from "../context.ts";
import { type PageRequest, readPage } from "./page.ts";
import type { View } from "./view.ts";

/** `readPage` for someone who has only the radar's public link. */
export async function readPublicPage(
  context: Context,
  view: View,
  request: PageRequest,
): Promise<{ blips: BlipSummary[]; nextCursor: string | null }> {
  const page = await readPage(context, view, { ...request, includeArchived: false });
  // Where blips age out, a successor's title could be that of one that has.
  const ages = view.radar.archiveWindow !== null;
  const blips = page.blips.map((blip) => ({
    ...blip,
    supersededBy: ages ? undefined : blip.supersededBy,
    email: blip.email && { ...blip.email, senderAddress: null },
  }));
  return { ...page, blips };
}
