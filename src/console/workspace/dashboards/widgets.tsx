import type { ComponentChildren, VNode } from "preact";
import { groupBy } from "../../../platform/lists.ts";
import { counted } from "../../../platform/text.ts";
import { findRadar } from "../../../workspace/access/readable.ts";
import type { WidgetQuery } from "../../../workspace/dashboards/fields.ts";
import type { Widget } from "../../../workspace/dashboards/model.ts";
import { type QueryResult, runQuery } from "../../../workspace/dashboards/run.ts";
import { type BlipCard, cardsOf } from "../../../workspace/reading/cards.ts";
import { findPage } from "../../../workspace/reading/page.ts";
import { viewOf } from "../../../workspace/reading/view.ts";
import type { Visit } from "../../kit/index.ts";
import { BlipRow } from "../blips/card.tsx";
import { searchPath } from "../blips/paths.ts";

const PANEL_BLIPS = 12;

interface Content {
  title: string;
  href: string;
  isEmpty: boolean;
  body: ComponentChildren;
}

/** Null for one that is empty and hides then. */
export async function showWidget(visit: Visit, widget: Widget): Promise<VNode | null> {
  const { id, config, radarId, x, y, w, h } = widget;
  const { title, href, isEmpty, body } = await (config.type === "query"
    ? queryContent(visit, config)
    : panelContent(visit, String(radarId)));
  if (isEmpty && config.hideWhenEmpty) return null;
  return (
    <section
      key={id}
      class="widget"
      style={{ "--place": `${y + 1} / ${x + 1} / span ${h} / span ${w}` }}
    >
      <h2>
        <a href={href}>{title}</a>
      </h2>
      {body}
    </section>
  );
}

async function panelContent(visit: Visit, radarId: string): Promise<Content> {
  const radar = await findRadar(visit, radarId);
  if (!radar)
    return {
      title: "A radar that you can no longer read",
      href: `${visit.http.path}/edit`,
      isEmpty: true,
      body: null,
    };
  const { items } = await findPage(visit.db, await viewOf(visit, radar), { limit: PANEL_BLIPS });
  const body = <Blips blips={await cardsOf(visit, items)} withRadar={radar.filter !== null} />;
  return { title: radar.name, href: `/radars/${radar.id}`, isEmpty: items.length === 0, body };
}

async function queryContent(
  visit: Visit,
  config: WidgetQuery & { title: string },
): Promise<Content> {
  const result = await runQuery(visit, config);
  const ids = result.items.map(({ id }) => id);
  return {
    title: config.title,
    href: searchPath(config.query),
    isEmpty: result.total === 0 && !result.unresolved,
    body: <Answer {...config} result={result} blips={await cardsOf(visit, ids)} />,
  };
}

function Answer({
  display,
  result,
  blips,
}: WidgetQuery & { result: QueryResult; blips: BlipCard[] }): VNode {
  const { total, problems, laneGroups, radarGroups, activity } = result;
  if (problems[0]) return <p class="fault small">{`${problems[0].raw}: ${problems[0].message}`}</p>;
  const byRadar = radarGroups && (
    <Bars rows={radarGroups.map(({ name, total }) => ({ label: name, total }))} />
  );
  return (
    <>
      {display === "count" && <p class="figure">{total.toLocaleString("en")}</p>}
      {activity && <DailyCounts days={activity} />}
      {byRadar}
      {laneGroups &&
        [...groupBy(laneGroups, ({ radarId }) => radarId)].map(([radarId, lanes]) => (
          <div key={radarId}>
            <h3>{lanes[0]?.name}</h3>
            <Bars rows={lanes} />
          </div>
        ))}
      {(blips.length > 0 || (total === 0 && display !== "count" && !activity)) && (
        <Blips blips={blips} withRadar />
      )}
    </>
  );
}

function Blips({ blips, withRadar }: { blips: BlipCard[]; withRadar: boolean }): VNode {
  if (blips.length === 0) return <p class="muted small">No blips.</p>;
  return (
    <div class="rows">
      {blips.map((blip) => (
        <BlipRow key={blip.id} blip={blip} withRadar={withRadar} />
      ))}
    </div>
  );
}

function share(part: number, all: number[]): { "--share": string } {
  return { "--share": `${(100 * part) / Math.max(1, ...all)}%` };
}

function Bars({ rows }: { rows: { label: string; total: number }[] }): VNode {
  const totals = rows.map(({ total }) => total);
  return (
    <dl class="pairs tallies">
      {rows.map(({ label, total }) => (
        <>
          <dt>{label}</dt>
          <dd style={share(total, totals)}>{total}</dd>
        </>
      ))}
    </dl>
  );
}

function DailyCounts({ days }: { days: { date: string; count: number }[] }): VNode {
  const counts = days.map(({ count }) => count);
  const total = counts.reduce((sum, count) => sum + count, 0);
  return (
    <>
      <div class="daily-counts" role="img" aria-label={`Blips on each day: ${counts.join(", ")}`}>
        {days.map(({ date, count }) => (
          <span key={date} title={`${date}: ${count}`} style={share(count, counts)} />
        ))}
      </div>
      <p class="muted small">{`${counted(total, "blip")} in ${days.length} days`}</p>
    </>
  );
}
