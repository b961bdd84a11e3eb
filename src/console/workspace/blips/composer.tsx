import { Readable } from "node:stream";
import type { VNode } from "preact";
import { z } from "zod";
import { Refusal } from "../../../platform/errors.ts";
import {
  ATTACHMENT_LIMIT,
  fileFields,
  SIZE_LIMIT,
  type Upload,
} from "../../../workspace/blips/attachments.ts";
import { createBlip, drop } from "../../../workspace/blips/capture.ts";
import { BODY_LENGTH } from "../../../workspace/blips/fields.ts";
import { radarId, status } from "../../../workspace/fields.ts";
import { storeUpload } from "../../../workspace/files/uploads.ts";
import type { Radar } from "../../../workspace/model.ts";
import { landingLaneOf, lanesOf } from "../../../workspace/radars/templates.ts";
import { Button, defineAction, Field, Form, field, Select, type Visit } from "../../kit/index.ts";

/** For a page with a composer: room for the largest file, and for the text beside it. */
export const COMPOSER_BODY_LIMIT = SIZE_LIMIT + 1024 * 1024;

export const addBlip = defineAction({
  name: "add-blip",
  input: z.object({
    radarId: radarId.optional(),
    body: z.string().max(BODY_LENGTH),
    status: status.optional(),
    files: field.list(z.file().or(z.literal(""))),
  }),
  async run(visit, { radarId, files, ...fields }) {
    // With nothing chosen, a browser sends one file that has no name.
    const chosen = files.filter((file): file is File => file !== "" && file.name !== "");
    const blip = { ...fields, attachments: await store(visit, radarId ?? null, chosen) };
    await (radarId ? createBlip(visit, radarId, blip) : drop(visit, blip));
    return radarId ? "Added." : "Added to your drop box.";
  },
});

async function store(visit: Visit, radarId: string | null, files: File[]): Promise<Upload[]> {
  if (files.length > ATTACHMENT_LIMIT)
    throw new Refusal(`A blip takes at most ${ATTACHMENT_LIMIT} files.`);
  const uploads: Upload[] = [];
  for (const file of files) {
    const contentType = file.type || "application/octet-stream";
    const { data: fields } = fileFields.safeParse({
      filename: file.name,
      contentType,
      size: file.size,
    });
    if (!fields)
      throw new Refusal(`"${file.name}" cannot be attached: it is empty, or over 25 MiB.`);
    uploads.push(await storeUpload(visit, radarId, fields, Readable.from(file.stream())));
  }
  return uploads;
}

/** Without a radar, it writes to the drop box. */
export function Composer({ radar }: { radar?: Radar }): VNode {
  const lanes = (radar ? lanesOf(radar) : [])
    .filter(({ id }) => radar?.template !== "architecture" || id === "charter" || id === "proposed")
    .map(({ id, label }) => ({ value: id, label }));
  return (
    <div class="card composer">
      <Form action={addBlip} hidden={radar && { radarId: radar.id }} multipart>
        <Field
          name="body"
          label="New blip"
          hideLabel
          rows={2}
          placeholder={
            radar
              ? "A note, a link or a task. Markdown and #tags work."
              : "Drop a note or a link, and file it later."
          }
        />
        <div class="row">
          <input type="file" name="files" aria-label="Attachments" multiple />
          {radar && lanes.length > 0 && (
            <Select
              name="status"
              label="Lane"
              hideLabel
              options={lanes}
              value={landingLaneOf(radar)?.id}
            />
          )}
          <Button>Add</Button>
        </div>
      </Form>
    </div>
  );
}
