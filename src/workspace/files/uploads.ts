import { randomUUID } from "node:crypto";
import { DAY, MINUTE, SECOND } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Db, write } from "../../storage/database.ts";
import { essenceOf, type Upload } from "../blips/attachments.ts";
import { openDestination } from "../blips/open.ts";
import { type Change, type Context, transact, type Workspace } from "../context.ts";
import type { StoredFile } from "../model.ts";
import { signLink } from "./links.ts";

const TICKET_LIFE = 15 * MINUTE;
const UNATTACHED_LIFE = DAY;

/** What a browser would run as a page, and what Windows would run as a program. */
const REFUSED_TYPES = new Set([
  "text/html",
  "application/xhtml+xml",
  "image/svg+xml",
  "application/vnd.microsoft.portable-executable",
  "application/x-dosexec",
  "application/x-exe",
  "application/x-ms-dos-executable",
  "application/x-msdos-program",
  "application/x-msdownload",
  "application/x-msi",
  "application/x-winexe",
]);

export type NewFile = Pick<StoredFile, "role" | "filename" | "contentType" | "size">;

interface Ticket {
  key: string;
  url: string;
  method: "PUT";
  headers: Record<string, string>;
  expiresIn: number;
}

/** A null radar is the drop box, which need not exist yet. */
export async function createTicket(
  context: Context,
  radarId: string | null,
  file: Omit<NewFile, "role">,
): Promise<Ticket> {
  const { id } = await reserveAttachment(context, radarId, file);
  return {
    key: id,
    url: signLink(context, "upload", id, TICKET_LIFE),
    method: "PUT",
    headers: { "Content-Type": file.contentType },
    expiresIn: TICKET_LIFE / SECOND,
  };
}

/** A ticket and its upload in one step, for a caller that holds the file. */
export async function storeUpload(
  context: Context,
  radarId: string | null,
  fields: Omit<NewFile, "role">,
  bytes: AsyncIterable<Uint8Array>,
): Promise<Upload> {
  const file = await reserveAttachment(context, radarId, fields);
  await writeOnce(context, file, bytes);
  return { key: file.id, ...fields };
}

function reserveAttachment(
  context: Context,
  radarId: string | null,
  file: Omit<NewFile, "role">,
): Promise<StoredFile> {
  if (REFUSED_TYPES.has(essenceOf(file.contentType))) {
    throw new Refusal(
      "HTML, XHTML, SVG and Windows programs cannot be attached: send a PDF, a PNG or a ZIP instead.",
    );
  }
  return transact(context, async (change) => {
    if (radarId) await openDestination(change, radarId);
    return reserveFile(change, { ...file, role: "attachment" });
  });
}

/** The row comes before the bytes, so that the sweep knows of them whatever goes wrong. */
export async function reserveFile({ db, actor, now }: Change, file: NewFile): Promise<StoredFile> {
  const row: StoredFile = {
    ...file,
    id: randomUUID(),
    blipId: null,
    uploaderId: actor.user.id,
    progress: "awaited",
    width: null,
    height: null,
    position: 0,
    keepUntil: now() + UNATTACHED_LIFE,
  };
  await db.insertInto("files").values(row).execute();
  return row;
}

/** False if the file has been written, or is being written. A failed attempt can be made again. */
export async function writeOnce(
  { db, files }: Workspace,
  file: StoredFile,
  bytes: AsyncIterable<Uint8Array>,
): Promise<boolean> {
  if (!(await advance(db, file, "awaited", "arriving"))) return false;
  try {
    await files.put(file.id, exactly(file.size, bytes), file.size);
  } catch (error) {
    await advance(db, file, "arriving", "awaited");
    throw error;
  }
  return advance(db, file, "arriving", "stored");
}

type Progress = StoredFile["progress"];

async function advance(db: Db, { id }: StoredFile, from: Progress, to: Progress): Promise<boolean> {
  const { numUpdatedRows } = await write(db, (tx) =>
    tx
      .updateTable("files")
      .set({ progress: to })
      .where("id", "=", id)
      .where("progress", "=", from)
      .executeTakeFirstOrThrow(),
  );
  return numUpdatedRows > 0;
}

async function* exactly(
  size: number,
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let received = 0;
  for await (const chunk of chunks) {
    received += chunk.length;
    if (received > size) break;
    yield chunk;
  }
  if (received !== size) throw new Refusal(`This ticket is for exactly ${size} bytes.`);
}
