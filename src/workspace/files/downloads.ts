import { MINUTE } from "../../platform/clock.ts";
import { notFound } from "../../platform/errors.ts";
import type { Db } from "../../storage/database.ts";
import { findBlip, type ReadableBlip } from "../blips/open.ts";
import type { Context, Workspace } from "../context.ts";
import type { StoredFile } from "../model.ts";
import { signLink } from "./links.ts";

const LINK_LIFE = 5 * MINUTE;

/** Checks no access. */
export function loadFile(db: Db, id: string): Promise<StoredFile | undefined> {
  return db.selectFrom("files").selectAll().where("id", "=", id).executeTakeFirst();
}

/** The attachment that an argument names, if the actor can read its blip where that is now. */
export async function openAttachment(
  context: Context,
  id: string,
): Promise<ReadableBlip & { file: StoredFile }> {
  const file = await loadFile(context.db, id);
  const holder = file?.blipId && file.role !== "original" && (await findBlip(context, file.blipId));
  if (!file || !holder) throw notFound("attachment", "get_blip or get_email");
  return { ...holder, file };
}

/** The caller has checked access: the link itself is all that its holder needs. */
export function downloadLink(workspace: Workspace, fileId: string): { url: string } {
  return { url: signLink(workspace, "download", fileId, LINK_LIFE) };
}
