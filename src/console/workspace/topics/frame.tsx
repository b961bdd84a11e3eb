import type { ComponentChildren, VNode } from "preact";
import type { ReadableTopic } from "../../../workspace/access/topics.ts";
import { Badge, Page } from "../../kit/index.ts";
import { Emblem } from "../shared/looks.tsx";
import { capitalized } from "../shared/words.ts";

export function TopicBadges({ topic }: { topic: ReadableTopic }): VNode {
  return (
    <>
      <Badge>{capitalized(topic.role)}</Badge>
      {topic.cascade && <Badge tone="accent">Shares its radars</Badge>}
      {topic.archived && <Badge tone="warning">Archived</Badge>}
    </>
  );
}

/** Any page of one topic. */
export function TopicPage({
  topic,
  children,
}: {
  topic: ReadableTopic;
  children: ComponentChildren;
}): VNode {
  const root = `/topics/${topic.id}`;
  return (
    <Page
      title={topic.name}
      lead={topic.tagline}
      trail={[{ href: "/topics", label: "Topics" }]}
      tabs={[
        { href: root, label: "Radars" },
        { href: `${root}/sharing`, label: "Sharing" },
        ...(topic.role === "owner" ? [{ href: `${root}/settings`, label: "Settings" }] : []),
      ]}
      actions={
        <>
          <TopicBadges topic={topic} />
          <Emblem of={topic} />
        </>
      }
    >
      {children}
    </Page>
  );
}
