import type { ComponentChildren, VNode } from "preact";
import { z } from "zod";
import type { ReadableRadar } from "../../../workspace/access/policy.ts";
import { body } from "../../../workspace/comments/fields.ts";
import { threadedPage } from "../../../workspace/comments/list.ts";
import {
  canDelete,
  createComment,
  deleteComment,
  updateComment,
} from "../../../workspace/comments/service.ts";
import type { Page } from "../../../workspace/cursor.ts";
import { uuid } from "../../../workspace/fields.ts";
import { digestOf, releaseReply } from "../../../workspace/helpdesk/release.ts";
import type { Blip, Comment } from "../../../workspace/model.ts";
import { type Writer, writersOf } from "../../../workspace/reading/cards.ts";
import {
  ActionButton,
  Badge,
  Button,
  Card,
  Checkbox,
  Disclosure,
  defineAction,
  Field,
  Form,
  field,
  type PublicVisit,
  Time,
  type Visit,
} from "../../kit/index.ts";
import { Markdown } from "../shared/markdown.tsx";
import { Pager, paging } from "../shared/paging.tsx";
import { Facts } from "../shared/parts.tsx";
import { Byline } from "./card.tsx";

export type Thread = Page<Comment & { writer: Writer }>;

/** For a blip that the caller has opened. */
export async function loadThread(visit: PublicVisit, { id }: Blip): Promise<Thread> {
  const { items, nextCursor } = await threadedPage(visit.db, { blipId: id, ...paging(visit) });
  const writerOf = await writersOf(visit.db, items);
  return { items: items.map((comment) => ({ ...comment, writer: writerOf(comment) })), nextCursor };
}

const write = defineAction({
  name: "comment",
  input: z.object({ body, parentId: field.optional(uuid), toClient: field.checkbox }),
  async run(visit, { toClient, ...input }) {
    const visibility = toClient ? "client" : "internal";
    const { comment } = await createComment(visit, { ...input, blipId: visit.id(), visibility });
    return comment.visibility === "client_pending"
      ? "The reply waits for the radar's owner to release it."
      : "Comment added.";
  },
});

const rewrite = defineAction({
  name: "edit-comment",
  input: z.object({ commentId: uuid, body }),
  async run(visit, input) {
    await updateComment(visit, input.commentId, input.body);
    return "Saved.";
  },
});

const remove = defineAction({
  name: "delete-comment",
  input: z.object({ commentId: uuid }),
  async run(visit, { commentId }) {
    await deleteComment(visit, commentId);
    return "Comment deleted.";
  },
});

const release = defineAction({
  name: "release",
  input: z.object({ commentId: uuid, digest: z.string() }),
  async run(visit, { commentId, digest }) {
    await releaseReply(visit, commentId, digest);
    return "Released. The client can now read the reply.";
  },
});

export const COMMENT_ACTIONS = [write, rewrite, remove, release];

interface CommentsProps {
  thread: Thread;
  controls?(comment: Comment): ComponentChildren;
  children?: ComponentChildren;
}

export function Comments({ thread, controls, children }: CommentsProps): VNode {
  return (
    <Card title="Comments" id="comments">
      {thread.items.length === 0 && <p class="muted">No comments yet.</p>}
      {thread.items.map((comment) => (
        <article key={comment.id} class={comment.parentId ? "comment reply" : "comment"}>
          <Facts>
            <Byline writer={comment.writer} />
            <Time at={comment.createdAt} />
            {comment.visibility === "client" && <Badge tone="success">The client sees this</Badge>}
            {comment.visibility === "client_pending" && (
              <Badge tone="warning">Awaits release</Badge>
            )}
          </Facts>
          {/* Between staff and a client, Markdown could hide a part of what is really sent. */}
          {comment.visibility === "internal" ? (
            <Markdown text={comment.body} />
          ) : (
            <p class="plain-text">{comment.body}</p>
          )}
          {controls?.(comment)}
        </article>
      ))}
      <Pager next={thread.nextCursor} />
      {children}
    </Card>
  );
}

interface DiscussionProps {
  visit: Visit;
  radar: ReadableRadar;
  thread: Thread;
}

/** The comments, for someone who can take part. */
export function Discussion({ visit, radar, thread }: DiscussionProps): VNode {
  return (
    <Comments
      thread={thread}
      controls={(comment) => <Controls visit={visit} radar={radar} comment={comment} />}
    >
      {radar.commentsEnabled ? (
        <Form action={write} hidden={{ parentId: "" }}>
          <Field
            name="body"
            label="Add a comment"
            rows={3}
            hint="Markdown. An @handle notifies that person or agent."
            required
          />
          {radar.template === "helpdesk" && radar.role !== "viewer" && (
            <Checkbox name="toClient" label="Send it to the client" />
          )}
          <Button>Comment</Button>
        </Form>
      ) : (
        <p class="muted small">Comments are switched off on this radar.</p>
      )}
    </Comments>
  );
}

function Controls({
  visit,
  radar,
  comment,
}: Omit<DiscussionProps, "thread"> & { comment: Comment }): VNode {
  const commentId = comment.id;
  const isEditable = comment.authorId === visit.actor.user.id && comment.visibility !== "client";
  return (
    <div class="controls">
      {comment.visibility === "client_pending" && radar.role === "owner" && (
        <ActionButton
          action={release}
          hidden={{ commentId, digest: digestOf(comment.body) }}
          variant="primary"
          small
        >
          Release to the client
        </ActionButton>
      )}
      {radar.commentsEnabled && (
        <Disclosure summary="Reply">
          <Form action={write} hidden={{ parentId: commentId }}>
            <Field name="body" label="Your reply" hideLabel rows={2} required />
            <Button small>Send reply</Button>
          </Form>
        </Disclosure>
      )}
      {radar.commentsEnabled && isEditable && (
        <Disclosure summary="Edit">
          <Form action={rewrite} hidden={{ commentId }}>
            <Field
              name="body"
              label="Your comment"
              hideLabel
              rows={3}
              value={comment.body}
              required
            />
            <Button small>Save comment</Button>
          </Form>
        </Disclosure>
      )}
      {canDelete(visit, radar, comment) && (
        <ActionButton
          action={remove}
          hidden={{ commentId }}
          confirm="Delete this comment?"
          variant="quiet"
          label="Delete comment"
          small
        >
          Delete
        </ActionButton>
      )}
    </div>
  );
}
