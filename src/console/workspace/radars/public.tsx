import type { VNode } from "preact";
import { downloadLink } from "../../../workspace/files/downloads.ts";
import type { Radar } from "../../../workspace/model.ts";
import { TEMPLATES } from "../../../workspace/radars/templates.ts";
import { themeOf } from "../../../workspace/radars/theme.ts";
import {
  openPublishedBlip,
  openPublishedFile,
  openPublishedRadar,
} from "../../../workspace/reading/published.ts";
import { standardView } from "../../../workspace/reading/view.ts";
import { defineEndpoint, definePage, Page, type PublicVisit } from "../../kit/index.ts";
import { ArticleBody, ArticleFacts, loadArticle } from "../blips/article.tsx";
import { redirectTo } from "../blips/attachments.tsx";
import { headlineOf } from "../blips/card.tsx";
import { Comments } from "../blips/comments.tsx";
import { Emblem } from "../shared/looks.tsx";
import { Markdown } from "../shared/markdown.tsx";
import { Trace } from "./architecture.tsx";
import { loadContents } from "./contents.tsx";

function tellSearchEngines({ http }: PublicVisit, { allowSearchEngines }: Radar): void {
  if (!allowSearchEngines) http.set("X-Robots-Tag", "noindex, nofollow");
}

/** Marks the page for `workspace-themes.css`. A board takes no theme. */
function Theme({ radar }: { radar: Radar }): VNode | null {
  if (TEMPLATES[radar.template].layout === "board") return null;
  const choices = Object.entries(themeOf(radar)).map(([axis, choice]) => `${axis}-${choice}`);
  return <span hidden class={`theme ${choices.join(" ").toLowerCase()}`} />;
}

export const publicRadarPage = definePage({
  path: "/r/:slug",
  access: "public",
  async load(visit) {
    const radar = await openPublishedRadar(visit, visit.param("slug"));
    tellSearchEngines(visit, radar);
    return { radar, ...(await loadContents(visit, await standardView(visit, radar), "visitor")) };
  },
  render: ({ radar, isBoard, filters, blips }) => (
    <Page
      title={radar.name}
      lead={radar.tagline}
      actions={<Emblem of={radar} />}
      layout={isBoard ? "wide" : "normal"}
    >
      <Theme radar={radar} />
      <Markdown text={radar.description ?? ""} />
      {filters}
      {blips}
    </Page>
  ),
});

export const publicBlipPage = definePage({
  path: "/r/:slug/blips/:id",
  access: "public",
  async load(visit) {
    const { blip, radar } = await openPublishedBlip(visit, visit.param("slug"), visit.id());
    tellSearchEngines(visit, radar);
    return { radar, article: await loadArticle(visit, blip, radar) };
  },
  render({ radar, article }) {
    const { card, thread, register } = article;
    return (
      <Page
        title={headlineOf(card)}
        lead={<ArticleFacts card={card} />}
        trail={[{ href: `/r/${radar.publicSlug}`, label: radar.name }]}
      >
        <Theme radar={radar} />
        <ArticleBody article={article} />
        {register && <Trace register={register} id={card.id} canDecide={false} />}
        {card.commentCount > 0 && <Comments thread={thread} />}
      </Page>
    );
  },
});

export const publicDownload = defineEndpoint({
  path: "/r/:slug/attachments/:id",
  access: "public",
  async send(visit) {
    const file = await openPublishedFile(visit, visit.param("slug"), visit.id());
    throw redirectTo(downloadLink(visit, file.id));
  },
});
