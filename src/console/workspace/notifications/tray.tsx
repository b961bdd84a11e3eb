import type { VNode } from "preact";
import { z } from "zod";
import { uuid } from "../../../workspace/fields.ts";
import { type PresentedLine, pathOf } from "../../../workspace/notifications/lines.ts";
import { listNotifications, markRead, markSeen } from "../../../workspace/notifications/tray.ts";
import {
  ActionButton,
  defineAction,
  definePage,
  EmptyState,
  LinkButton,
  Page,
  Time,
} from "../../kit/index.ts";
import { Pager, paging } from "../shared/paging.tsx";
import { Facts } from "../shared/parts.tsx";

const mark = defineAction({
  name: "mark",
  input: z.object({ id: uuid, read: z.stringbool() }),
  async run(visit, { id, read }) {
    await markRead(visit, { ids: [id], read });
    return undefined;
  },
});

const markAll = defineAction({
  name: "mark-all",
  input: z.object({}),
  async run(visit) {
    await markRead(visit, { all: true });
    return "All are marked as read.";
  },
});

export const notificationsPage = definePage({
  path: "/notifications",
  access: "person",
  actions: [mark, markAll],
  async load(visit) {
    await markSeen(visit);
    return listNotifications(visit, { unreadOnly: visit.query.has("unread"), ...paging(visit) });
  },
  render: ({ items, unreadTotal, nextCursor }, { query }) => (
    <Page
      title="Notifications"
      tabs={[
        { href: "/notifications", label: "All", current: !query.has("unread") },
        {
          href: "/notifications?unread=1",
          label: `Unread (${unreadTotal})`,
          current: query.has("unread"),
        },
      ]}
      actions={
        <>
          {unreadTotal > 0 && <ActionButton action={markAll}>Mark all as read</ActionButton>}
          <LinkButton href="/settings/notifications">Settings</LinkButton>
        </>
      }
    >
      {items.length > 0 ? (
        <div class="rows">
          {items.map((line) => (
            <Notification key={line.id} line={line} />
          ))}
        </div>
      ) : (
        <EmptyState title="Nothing new" icon="bell">
          Comments, mentions, shares and reminders arrive here.
        </EmptyState>
      )}
      <Pager next={nextCursor} />
    </Page>
  ),
});

function Notification({ line }: { line: PresentedLine }): VNode {
  const { id, read, summary, excerpt, radarName, createdAt } = line;
  return (
    <article class={`spread notification ${read ? "" : "unread"}`}>
      <div>
        <a href={pathOf(line)}>{summary}</a>
        {excerpt && <p class="muted small">{excerpt}</p>}
        <Facts>
          {radarName && <span>{radarName}</span>}
          <Time at={createdAt} />
        </Facts>
      </div>
      <ActionButton action={mark} hidden={{ id, read: !read }} variant="quiet" small>
        {read ? "Mark as unread" : "Mark as read"}
      </ActionButton>
    </article>
  );
}
