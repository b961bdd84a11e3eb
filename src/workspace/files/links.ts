import type { Workspace } from "../context.ts";

export type LinkPurpose = "upload" | "download";

/** A URL that lets whoever holds it do one thing to one file, for `life` milliseconds. */
export function signLink(
  { servedUrl, keyring, now }: Workspace,
  purpose: LinkPurpose,
  fileId: string,
  life: number,
): string {
  const claim = `${fileId}.${now() + life}`;
  return `${servedUrl()}/files/${purpose}/${claim}.${keyring.sign(`file ${purpose}`, claim)}`;
}

/** The file that a link's last segment names, unless the link is forged or has expired. */
export function fileIdIn(
  { keyring, now }: Workspace,
  purpose: LinkPurpose,
  segment: string,
): string | undefined {
  const [fileId, expiry, signature = ""] = segment.split(".");
  const genuine = keyring.verify(`file ${purpose}`, `${fileId}.${expiry}`, signature);
  return genuine && now() <= Number(expiry) ? fileId : undefined;
}
