import { z } from "zod";
import { fileFields } from "../blips/attachments.ts";
import { defineTool } from "../define-tool.ts";
import { radarId } from "../fields.ts";
import { createTicket } from "./uploads.ts";

export const createUploadTicket = defineTool({
  name: "create_upload_ticket",
  description:
    "Start attaching a file. PUT its exact bytes to the returned url within 15 minutes, then pass " +
    "the key in attachments to create_blip or drop. No HTML, SVG or Windows programs.",
  scope: "radars:write",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    radarId: radarId.nullable().describe("From list_radars; null for the drop box."),
    ...fileFields.shape,
  }),
  examples: [
    "attach this PDF to a new note",
    "upload a screenshot to the project board",
    "add a photo from my computer",
    "store this document with my notes",
    "put the spreadsheet file in my inbox",
    "get an upload URL for an attachment",
    "include this receipt image with the entry",
    "I have a file to send in",
    "add the recording as an attachment",
  ],
  handler: ({ radarId: target, ...file }, context) => createTicket(context, target, file),
});
