import type { Attachment, Email } from "postal-mime";
import { messageOf, Refusal } from "../../platform/errors.ts";
import { asLabel, storable } from "../../platform/text.ts";
import { ATTACHMENT_LIMIT, FILENAME_LENGTH, fileFields } from "../blips/attachments.ts";
import { MailRefusal } from "./refusal.ts";

export const MESSAGE_LIMIT = 10 * 1024 * 1024;
const PARSER_LIMITS = { maxHeadersSize: 256 * 1024, maxPartCount: 500, maxNestingDepth: 32 };
/** Further ones stay in the original only. */
const INLINE_LIMIT = 50;
/** RFC 5322's longest line. */
const HEADER_LENGTH = 998;

/** A file with none of these is something else. */
const TELLING_HEADERS = ["from", "subject", "message-id"];

/** What saving puts before the headers: a UTF-8 byte order mark, blank lines, mbox's separator. */
const PREAMBLE = /^(?:\xEF\xBB\xBF)?\s*(From [^\s:].*\r?\n)?/;
const NEXT_IN_MBOX = /\nFrom \S+ +\w{3} \w{3} .{1,40}\r?\n[\w-]+:/;

export interface Part {
  filename: string;
  contentType: string;
  bytes: Buffer;
}

/** An email, with every text in it fit to store. */
export interface Message {
  /** As it arrived. */
  original: Buffer;
  /** From its first header on. */
  source: Buffer;
  /** With lowercase keys. */
  headers: Email["headers"];
  subject: string | null;
  senderName: string | null;
  /** Lowercase. */
  senderAddress: string | null;
  sentAt: number | null;
  text: string;
  hasHtml: boolean;
  attachments: Part[];
  inlineImages: Part[];
}

/** Asked before a message is read into memory. */
export function checkSize(bytes: number): void {
  if (bytes > MESSAGE_LIMIT) throw new MailRefusal("size", "The message is over 10 MiB.");
}

export async function readMessage(original: Buffer): Promise<Message> {
  const source = withoutPreamble(original);
  const email = await parse(source);
  const attachments = email.attachments.filter((part) => !isInlineImage(part));
  if (attachments.length > ATTACHMENT_LIMIT) {
    throw new Refusal(
      `The message has ${attachments.length} attachments, and a blip takes at most ${ATTACHMENT_LIMIT}.`,
    );
  }
  return {
    original,
    source,
    headers: email.headers,
    subject: labelOf(email.subject, HEADER_LENGTH),
    senderName: labelOf(email.from?.name, HEADER_LENGTH),
    senderAddress: labelOf(email.from?.address?.toLowerCase(), HEADER_LENGTH),
    sentAt: Date.parse(email.date ?? "") || null,
    text: storable(mended(await textOf(email))).replaceAll("\r\n", "\n"),
    hasHtml: Boolean(email.html),
    attachments: attachments.map(toPart),
    inlineImages: email.attachments.filter(isInlineImage).slice(0, INLINE_LIMIT).map(toPart),
  };
}

function withoutPreamble(original: Buffer): Buffer {
  const bytes = original.toString("latin1");
  if (bytes.trimEnd().includes("\r") && !bytes.trimEnd().includes("\n")) {
    throw new Refusal("Its lines end in CR alone: save it with CRLF or LF line ends.");
  }
  const [preamble = "", separator] = PREAMBLE.exec(bytes) ?? [];
  if (separator && NEXT_IN_MBOX.test(bytes.slice(preamble.length))) {
    throw new Refusal("That is a mailbox of several messages: save each as an .eml file.");
  }
  return original.subarray(preamble.length);
}

async function parse(source: Buffer): Promise<Email> {
  const { default: PostalMime } = await import("postal-mime");
  const email = await PostalMime.parse(source, PARSER_LIMITS).catch((error) => {
    throw new Refusal(`The message cannot be read (${messageOf(error)}).`);
  });
  if (email.headers.some(({ key }) => TELLING_HEADERS.includes(key))) return email;
  throw new Refusal(
    "That is not a raw email (.eml): it starts with no From, Subject or Message-ID header.",
  );
}

async function textOf({ text = "", html }: Email): Promise<string> {
  if (text.trim() || !html) return text.trim();
  const { textOfHtml } = await import("../../platform/html-text.ts");
  return textOfHtml(html);
}

/** Apple Mail marks attached photos inline too, but gives them no id for HTML to show them by. */
function isInlineImage({ mimeType, contentId, related, disposition }: Attachment): boolean {
  const embedded = related || disposition === "inline";
  return mimeType.startsWith("image/") && Boolean(contentId) && embedded;
}

function toPart({ filename, mimeType, content }: Attachment, index: number): Part {
  const { data: contentType } = fileFields.shape.contentType.safeParse(mimeType);
  return {
    filename: labelOf(filename, FILENAME_LENGTH) ?? `part-${index + 1}`,
    contentType: contentType ?? "application/octet-stream",
    bytes: Buffer.from(typeof content === "string" ? content : new Uint8Array(content)),
  };
}

function labelOf(text: string | null | undefined, length: number): string | null {
  return asLabel(text && mended(text), length);
}

/**
 * Node 20's TextDecoder reads windows-1252 as Latin-1 unless it is streaming, which turns curly
 * quotes and the euro sign into control characters.
 */
function mended(text: string): string {
  const decoder = new TextDecoder("windows-1252");
  return text.replace(/[\x80-\x9f]+/g, (run) =>
    decoder.decode(Buffer.from(run, "latin1"), { stream: true }),
  );
}
