import type { ComponentChildren, VNode } from "preact";
import { notFound } from "../../../platform/errors.ts";
import type { Register } from "../../../workspace/architecture/model.ts";
import { textOf } from "../../../workspace/architecture/read.ts";
import { loadRegister } from "../../../workspace/architecture/register.ts";
import { archivedAt } from "../../../workspace/blips/archive.ts";
import { isEmail } from "../../../workspace/blips/emails.ts";
import type { Blip, Radar } from "../../../workspace/model.ts";
import { type BlipCard, cardsOf } from "../../../workspace/reading/cards.ts";
import { type PublicVisit, Time } from "../../kit/index.ts";
import { Markdown } from "../shared/markdown.tsx";
import { Facts } from "../shared/parts.tsx";
import { Attachments } from "./attachments.tsx";
import { Byline, Marks, restOf, SourceLink, StateBadge } from "./card.tsx";
import { loadThread, type Thread } from "./comments.tsx";

/** What every reader of a blip is shown, by a public link too. */
interface Article {
  blip: Blip;
  card: BlipCard;
  thread: Thread;
  /** Only on an architecture radar. */
  register: Register | undefined;
}

export async function loadArticle(visit: PublicVisit, blip: Blip, radar: Radar): Promise<Article> {
  const [card] = await cardsOf(visit, [blip.id]);
  if (!card) throw notFound("blip", "read_radar");
  return {
    blip,
    card: { ...card, aged: archivedAt(blip, radar, visit.now()) !== null },
    thread: await loadThread(visit, blip),
    register:
      radar.template === "architecture" ? await loadRegister(visit.db, radar.id) : undefined,
  };
}

export function ArticleFacts({ card }: { card: BlipCard }): VNode {
  return (
    <Facts>
      <Byline writer={card.writer} />
      <Time at={card.createdAt} />
      <StateBadge blip={card} />
      <Marks blip={card} />
    </Facts>
  );
}

interface BodyProps {
  article: Article;
  above?: ComponentChildren;
  children?: ComponentChildren;
}

export function ArticleBody({
  article: { blip, card, register },
  above,
  children,
}: BodyProps): VNode {
  const text = register ? textOf(register, blip, "amended") : blip.body;
  // Neither a sender nor a client wrote Markdown, and it could hide where their links lead.
  const isPlain = isEmail(blip) || blip.clientName !== null;
  return (
    <article class="card">
      {above}
      <SourceLink url={blip.url} />
      {isPlain ? <p class="plain-text">{text}</p> : <Markdown text={restOf(blip, text)} />}
      <Attachments files={card.files} />
      {children}
    </article>
  );
}
