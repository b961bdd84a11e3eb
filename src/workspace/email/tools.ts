import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { blipId, pageLimit } from "../fields.ts";
import { linkToOriginal, readEmail } from "./read.ts";

export const getEmail = defineTool({
  name: "get_email",
  description:
    "Read a blip that arrived as an email: sender, attachments and the whole plain text, " +
    "paged by characters (pass nextOffset as offset).",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({
    blipId,
    offset: z.int().min(0).max(33_554_432).default(0),
    limit: pageLimit(20_000, 20_000),
  }),
  examples: [
    "read the email I forwarded",
    "who sent that message, and when",
    "show me the rest of that long mail",
    "what does the supplier's email say",
    "which files came with that email",
    "get the body of a captured email",
    "open the letter that came in by mail",
    "who was that mail addressed to",
    "what did they write in their message",
  ],
  handler: ({ blipId: target, ...range }, context) => readEmail(context, target, range),
});

export const downloadOriginalEmail = defineTool({
  name: "download_original_email",
  description:
    "Get a 5-minute link to a captured email's raw .eml, with its headers and HTML. " +
    "To read its text use get_email.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ blipId }),
  examples: [
    "download that email as an .eml file",
    "I need the raw message with its headers",
    "export the original mail so I can open it in Outlook",
    "give me the source of that email",
    "save an untouched copy of the message",
    "get an email's raw MIME source",
    "I need the mail exactly as it arrived, as evidence",
    "inspect the routing headers of that message",
    "fetch the HTML version of the captured mail",
  ],
  handler: (input, context) => linkToOriginal(context, input.blipId),
});
