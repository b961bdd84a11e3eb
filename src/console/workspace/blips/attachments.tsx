import type { VNode } from "preact";
import { essenceOf } from "../../../workspace/blips/attachments.ts";
import { linkToOriginal } from "../../../workspace/email/read.ts";
import { downloadLink, openAttachment } from "../../../workspace/files/downloads.ts";
import type { StoredFile } from "../../../workspace/model.ts";
import { defineEndpoint, Redirect } from "../../kit/index.ts";
import { usePaths } from "./paths.ts";

const PICTURE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/avif"];

/** By path, because a page may load pictures only from the host that it was opened on. */
export function redirectTo({ url }: { url: string }): Redirect {
  return new Redirect(new URL(url).pathname);
}

export const attachmentDownload = defineEndpoint({
  path: "/attachments/:id",
  access: "person",
  async send(visit) {
    const { file } = await openAttachment(visit, visit.id());
    throw redirectTo(downloadLink(visit, file.id));
  },
});

export const originalDownload = defineEndpoint({
  path: "/blips/:id/original",
  access: "person",
  async send(visit) {
    throw redirectTo(await linkToOriginal(visit, visit.id()));
  },
});

function sizeOf({ size }: StoredFile): string {
  return size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function Attachments({ files }: { files: StoredFile[] }): VNode | null {
  const paths = usePaths();
  if (files.length === 0) return null;
  return (
    <div class="attachments">
      {files.map((file) => (
        <a key={file.id} href={paths.attachment(file.id)}>
          {PICTURE_TYPES.includes(essenceOf(file.contentType)) && (
            <img src={paths.attachment(file.id)} alt="" loading="lazy" />
          )}
          <span>
            {file.filename} <span class="muted">{sizeOf(file)}</span>
          </span>
        </a>
      ))}
    </div>
  );
}
