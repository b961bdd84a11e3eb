import { Readable } from "node:stream";
import { head } from "../../platform/text.ts";
import { attach, type Upload } from "../blips/attachments.ts";
import { capture } from "../blips/capture.ts";
import { BODY_LENGTH, TITLE_LENGTH } from "../blips/fields.ts";
import { type Change, type Context, transact } from "../context.ts";
import { type NewFile, reserveFile, writeOnce } from "../files/uploads.ts";
import type { Blip, Radar } from "../model.ts";
import type { Message, Part } from "./message.ts";

const PREVIEW_LENGTH = 200;
const NO_TEXT = "(This email has no text.)";

/** A message whose files are in the store. If it is not captured after all, they are swept. */
interface StoredMessage {
  message: Message;
  original: Upload;
  attachments: Upload[];
  inlineImages: Upload[];
}

export async function storeMessage(context: Context, message: Message): Promise<StoredMessage> {
  const storeAll = async (role: NewFile["role"], parts: Part[]): Promise<Upload[]> => {
    const uploads: Upload[] = [];
    for (const part of parts) uploads.push(await store(context, role, part));
    return uploads;
  };
  const raw = { filename: "original.eml", contentType: "message/rfc822", bytes: message.original };
  return {
    message,
    original: await store(context, "original", raw),
    attachments: await storeAll("attachment", message.attachments),
    inlineImages: await storeAll("inline", message.inlineImages),
  };
}

async function store(context: Context, role: NewFile["role"], part: Part): Promise<Upload> {
  const { filename, contentType, bytes } = part;
  const described = { filename, contentType, size: bytes.length };
  const file = await transact(context, (change) => reserveFile(change, { role, ...described }));
  await writeOnce(context, file, Readable.from(bytes));
  return { key: file.id, ...described };
}

/** Makes the blip. The caller has checked that the actor may write to the radar. */
export async function captureMessage(
  change: Change,
  radar: Radar,
  { message, original, attachments, inlineImages }: StoredMessage,
  importKey: string | null = null,
): Promise<Blip> {
  const { subject, senderName, senderAddress, sentAt, hasHtml, text } = message;
  const title = head(subject ?? "", TITLE_LENGTH);
  const fields = { title, body: head(text, BODY_LENGTH) || NO_TEXT, attachments };
  const blip = await capture(change, radar, fields, { fromOutside: true, isEmail: true });
  await attach(change, blip.id, [...inlineImages, original]);
  await change.db
    .insertInto("emails")
    .values({
      blipId: blip.id,
      originalId: original.key,
      importKey,
      subject,
      senderName,
      senderAddress,
      sentAt,
      hasHtml,
      preview: head(text, PREVIEW_LENGTH),
      text,
    })
    .execute();
  return blip;
}
