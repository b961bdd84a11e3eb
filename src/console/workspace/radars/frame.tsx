import type { VNode } from "preact";
import type { User } from "../../../accounts/users.ts";
import type { ReadableRadar, Role } from "../../../workspace/access/policy.ts";
import { openRadar } from "../../../workspace/access/readable.ts";
import { type TopicLabel, topicLabeller } from "../../../workspace/access/topics.ts";
import { TEMPLATES } from "../../../workspace/radars/templates.ts";
import { Badge, Page, type PageProps, useView, type Visit } from "../../kit/index.ts";
import { Emblem } from "../shared/looks.tsx";

interface FramedRadar extends ReadableRadar {
  topic: TopicLabel | undefined;
}

/** The radar that the page's `:id` names. */
export async function loadRadar(visit: Visit, needed?: Role): Promise<FramedRadar> {
  const radar = await openRadar(visit, visit.id(), needed);
  return { ...radar, topic: (await topicLabeller(visit))(radar) };
}

type Tab = [path: string, label: string, isFor: (radar: ReadableRadar, user?: User) => boolean];

const anyone: Tab[2] = () => true;
const primaryOwner: Tab[2] = ({ ownerId, filter }, user) => ownerId === user?.id && !filter;

const TABS: Tab[] = [
  ["", "Blips", anyone],
  ["/sharing", "Sharing", anyone],
  ["/feeds", "Feeds", primaryOwner],
  ["/email", "Email", primaryOwner],
  ["/webhooks", "Webhooks", ({ role, filter }) => role === "owner" && !filter],
  ["/settings", "Settings", ({ role }) => role !== "viewer"],
];

export function RadarBadges({ radar }: { radar: ReadableRadar }): VNode {
  return (
    <>
      <Badge>{radar.filter ? "Smart" : TEMPLATES[radar.template].label}</Badge>
      {radar.visibility === "public" && <Badge tone="accent">Public</Badge>}
      {radar.role === "viewer" && <Badge>Read-only</Badge>}
      {radar.archived && <Badge tone="warning">Archived</Badge>}
    </>
  );
}

/** Any page of one radar. */
export function RadarPage({
  radar,
  ...page
}: { radar: FramedRadar } & Pick<PageProps, "layout" | "children">): VNode {
  const { actor, http } = useView().visit;
  const { id, name, tagline, topic } = radar;
  const tabs = TABS.filter(([, , isFor]) => isFor(radar, actor?.user)).map(([path, label]) => ({
    href: `/radars/${id}${path}`,
    label,
    current: http.path === `/radars/${id}${path}`,
  }));
  const within = topic ? [{ href: `/topics/${topic.id}`, label: topic.name }] : [];
  return (
    <Page
      {...page}
      title={name}
      lead={tagline}
      trail={[{ href: "/radars", label: "Radars" }, ...within]}
      tabs={tabs}
      actions={
        <>
          <RadarBadges radar={radar} />
          <Emblem of={radar} />
        </>
      }
    />
  );
}
