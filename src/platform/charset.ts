import { decodeBuffer } from "encoding-sniffer";

/** How much of a body's start may name its encoding: a byte order mark, or a declaration too. */
const SNIFFED_BYTES = { text: 3, markup: 1024 };

/** An HTTP body in the encoding that it or its Content-Type names, and otherwise as UTF-8. */
export function decodeBody(
  bytes: Buffer,
  contentType: string | null,
  kind: keyof typeof SNIFFED_BYTES,
): string {
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType ?? "")?.[1],
    defaultEncoding: "utf-8",
    maxBytes: SNIFFED_BYTES[kind],
  });
}
