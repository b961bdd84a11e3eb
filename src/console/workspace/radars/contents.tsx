import type { VNode } from "preact";
import { head } from "../../../platform/text.ts";
import { status } from "../../../workspace/fields.ts";
import type { Radar } from "../../../workspace/model.ts";
import { lanesOf, TEMPLATES } from "../../../workspace/radars/templates.ts";
import {
  type GroupCount,
  groupCountsOf,
  type TagCount,
  tagCountsOf,
  total,
} from "../../../workspace/reading/counts.ts";
import type { View } from "../../../workspace/reading/view.ts";
import { asked, type PublicVisit, useView } from "../../kit/index.ts";
import { withQuery } from "../shared/paging.tsx";
import { SearchBox } from "../shared/parts.tsx";
import { architectureOf } from "./architecture.tsx";
import { type ListFilters, listOf } from "./blip-list.tsx";
import { boardOf } from "./board.tsx";

const TAGS_SHOWN = 12;
const WORDS_LENGTH = 200;

/** `visitor` has only the public link, and sees nothing that has aged out. */
type Standing = "visitor" | "viewer" | "editor";

interface Contents {
  isBoard: boolean;
  filters: VNode;
  blips: VNode;
}

/** A radar's blips as its template lays them out, or as a list once they are filtered. */
export async function loadContents(
  visit: PublicVisit,
  view: View,
  standing: Standing,
): Promise<Contents> {
  const { radar } = view;
  const groups = (await groupCountsOf(visit.db, view)).filter(
    ({ aged }) => !aged || standing !== "visitor",
  );
  const filters: ListFilters = {
    q: head(asked(visit, "q") ?? "", WORDS_LENGTH),
    tag: asked(visit, "tag"),
    status: status.safeParse(asked(visit, "lane")).data,
    includeArchived: standing !== "visitor" && visit.query.has("archived"),
  };
  const isList = radar.filter || visit.query.has("list") || Object.values(filters).some(Boolean);
  const layout = isList ? "list" : TEMPLATES[radar.template].layout;
  const canEdit = standing === "editor";

  const blips = (): Promise<VNode> => {
    if (layout === "board") return boardOf(visit, view, groups, canEdit);
    return layout === "architecture"
      ? architectureOf(visit, radar, canEdit)
      : listOf(visit, view, filters);
  };
  return {
    isBoard: layout === "board",
    filters: (
      <Filters
        radar={radar}
        groups={groups}
        tags={await tagCountsOf(visit.db, view)}
        withLanes={layout !== "board"}
      />
    ),
    blips: await blips(),
  };
}

interface FiltersProps {
  radar: Radar;
  groups: GroupCount[];
  tags: TagCount[];
  withLanes: boolean;
}

function Filters({ radar, groups, tags, withLanes }: FiltersProps): VNode | null {
  const { visit } = useView();
  if (total(groups, {}) === 0) return null;
  const archived = total(groups, { aged: true });
  const chosenTag = asked(visit, "tag");
  const shownTags = tags.filter(({ tag }, index) => index < TAGS_SHOWN || tag === chosenTag);
  return (
    <div class="filters">
      <SearchBox label="Search this radar" />
      <nav class="row" aria-label="Filters">
        {withLanes &&
          lanesOf(radar).map(({ id, label }) => (
            <Chip
              key={id}
              name="lane"
              value={id}
              label={label}
              count={total(groups, { status: id, aged: false })}
            />
          ))}
        {shownTags.map(({ tag, count }) => (
          <Chip key={tag} name="tag" value={tag} label={`#${tag}`} count={count} />
        ))}
        {archived > 0 && <Chip name="archived" value="1" label="With archived" count={archived} />}
        {visit.query.size > 0 && (
          <a class="small" href={visit.http.path}>
            Clear filters
          </a>
        )}
      </nav>
    </div>
  );
}

/** Switches one filter on, or off again. */
function Chip({
  name,
  value,
  label,
  count,
}: {
  name: string;
  value: string;
  label: string;
  count: number;
}): VNode {
  const { visit } = useView();
  const isOn = visit.query.get(name) === value;
  return (
    <a
      class="chip"
      href={withQuery(visit, { [name]: isOn ? undefined : value })}
      aria-current={isOn || undefined}
    >
      {label} <span class="muted">{count}</span>
    </a>
  );
}
