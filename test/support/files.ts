import { readdir } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { expect } from "vitest";

export function put({ url, headers }, body, options = {}) {
  return fetch(url, { method: "PUT", headers, body, ...options });
}

/** Uploads bytes, and returns what `attachments` takes. */
export async function upload(client, content = "hello", fields = {}) {
  const bytes = Buffer.from(content);
  const file = { filename: "notes.txt", contentType: "text/plain", size: bytes.length, ...fields };
  const ticket = await client.call("create_upload_ticket", { radarId: null, ...file });
  expect((await put(ticket, bytes)).status).toBe(200);
  return { key: ticket.key, ...file };
}

/** Follows the link that a tool gives. */
export async function download(client, tool, args) {
  const response = await fetch((await client.call(tool, args)).url);
  const { status, headers } = response;
  return {
    status,
    headers: Object.fromEntries(headers),
    bytes: Buffer.from(await response.arrayBuffer()),
  };
}

/** The keys in the data folder's file store. */
export async function storedKeys({ dataDir }) {
  const entries = await readdir(join(dataDir, "files"), { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
}

export function picture(format, width = 40, height = 30, background = "red") {
  return sharp({ create: { width, height, channels: 3, background } })
    .toFormat(format)
    .toBuffer();
}
