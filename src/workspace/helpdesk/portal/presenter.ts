import MarkdownIt from "markdown-it";
import { isoTime } from "../../../platform/clock.ts";
import type { Blip, Comment, Radar } from "../../model.ts";
import { type ClientRequest, clientStatusOf, type Integration } from "../model.ts";
import type { OpenRequest } from "./access.ts";

// All that a portal is shown: no tag, lane, internal note, pending reply or name of staff.

type Listed = ClientRequest & Pick<Blip, "title" | "status" | "clientName" | "createdAt">;

/** Escapes everything, and marks up nothing but paragraphs, line breaks and links. */
const plainText = new MarkdownIt("zero", { breaks: true, linkify: true });
plainText.enable(["newline", "linkify"]);
plainText.validateLink = (url) => /^(https?|mailto):/i.test(url);

export function presentSummary(radar: Radar, row: Listed): object {
  return {
    id: row.blipId,
    radarId: row.radarId,
    title: row.title,
    clientStatus: clientStatusOf(radar, row.status),
    requester: { ref: row.requesterRef, name: row.clientName },
    createdAt: isoTime(row.createdAt),
    updatedAt: isoTime(row.updatedAt),
    lastReplyAt: isoTime(row.lastReplyAt),
    awaitingClientSince: isoTime(row.awaitingClientSince),
  };
}

export function presentRequest({ request, blip, radar }: OpenRequest): object {
  const summary = presentSummary(radar, { ...blip, ...request });
  return { ...summary, ...presentBody(blip), attachments: [] };
}

export function presentReply({ staffDisplayName }: Integration, reply: Comment): object {
  return {
    id: reply.id,
    from: reply.clientName === null ? "staff" : "client",
    authorName: reply.clientName ?? staffDisplayName,
    ...presentBody(reply),
    createdAt: isoTime(reply.updatedAt),
  };
}

function presentBody({ body }: { body: string }): { body: string; bodyHtml: string } {
  return { body, bodyHtml: plainText.render(body).trim() };
}
