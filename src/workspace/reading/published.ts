import { NotFound } from "../../platform/errors.ts";
import { findPublicRadar, isPublicSlug } from "../access/links.ts";
import { archivedAt } from "../blips/archive.ts";
import { loadBlip } from "../blips/open.ts";
import type { Workspace } from "../context.ts";
import { loadFile } from "../files/downloads.ts";
import type { Blip, Radar, StoredFile } from "../model.ts";

// What a public link opens for anyone: a radar's live blips, with their comments and attachments.

export async function openPublishedRadar({ db }: Workspace, slug: string): Promise<Radar> {
  const radar = isPublicSlug(slug) && (await findPublicRadar(db, slug));
  if (!radar) throw unpublished();
  return radar;
}

export async function openPublishedBlip(
  workspace: Workspace,
  slug: string,
  id: string,
): Promise<{ blip: Blip; radar: Radar }> {
  const radar = await openPublishedRadar(workspace, slug);
  const blip = await loadBlip(workspace.db, id);
  if (blip?.radarId !== radar.id || archivedAt(blip, radar, workspace.now()) !== null) {
    throw unpublished();
  }
  return { blip, radar };
}

export async function openPublishedFile(
  workspace: Workspace,
  slug: string,
  id: string,
): Promise<StoredFile> {
  const file = await loadFile(workspace.db, id);
  if (!file?.blipId || file.role === "original") throw unpublished();
  await openPublishedBlip(workspace, slug, file.blipId);
  return file;
}

function unpublished(): NotFound {
  return new NotFound("Not found: nothing is published at this link.");
}
