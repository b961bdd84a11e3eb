import type { JSONColumnType } from "kysely";
import type { Byline } from "./agents.ts";

type BlipState = "inbox" | "active" | "later" | "done" | "dropped";
type BlipKind = "note" | "link" | "image" | "file" | "essay" | "quote" | "task";

export interface Lane {
  id: string;
  label: string;
  state: BlipState;
  terminal: boolean;
  /** What a Helpdesk's client is told about a request in this lane. */
  clientStatus?:
    | "received"
    | "scheduled"
    | "in_progress"
    | "waiting_on_you"
    | "resolved"
    | "declined";
}

export interface TemplateConfig {
  grouping?: "none" | "day";
  collapseDone?: boolean;
  lanes?: Lane[];
  defaultStatus?: string;
}

export interface SmartFilter {
  tags: string[];
  match: "any" | "all";
  states?: BlipState[];
  kinds?: BlipKind[];
  radarIds?: string[];
  q?: string;
}

export interface Mention {
  handle: string;
  userId: string;
  /** Set when it names that agent of theirs, rather than the person. */
  agentId?: string;
}

export interface WorkspaceTables {
  radars: {
    id: string;
    ownerId: string;
    topicId: string | null;
    name: string;
    slug: string;
    tagline: string | null;
    description: string | null;
    accent: string;
    glyph: string;
    template:
      | "stream"
      | "kanban"
      | "microblog"
      | "reading"
      | "decisions"
      | "architecture"
      | "discussion"
      | "helpdesk";
    templateConfig: JSONColumnType<TemplateConfig>;
    /** Only the axes that were chosen. */
    theme: JSONColumnType<Record<string, string>>;
    /** What makes a radar smart. */
    filter: JSONColumnType<SmartFilter | null, string | null, string | null>;
    isDropBox: boolean;
    archived: boolean;
    visibility: "private" | "public";
    /** Kept while the radar is private, so that publishing again revives the same link. */
    publicSlug: string | null;
    allowSearchEngines: boolean;
    /** It may hold what clients wrote, whatever its template is now. */
    everHelpdesk: boolean;
    commentsEnabled: boolean;
    reactionsEnabled: boolean;
    archiveAfterDays: number | null;
    /** What that setting comes to under this template, in milliseconds. Null is never. */
    archiveWindow: number | null;
    createdAt: number;
    updatedAt: number;
    lastBlipAt: number | null;
  };
  /** Direct grants. The primary owner has none. */
  radarMembers: {
    radarId: string;
    userId: string;
    role: "viewer" | "editor" | "owner";
    createdAt: number;
  };
  blips: Byline & {
    id: string;
    radarId: string;
    authorId: string | null;
    kind: BlipKind;
    state: BlipState;
    /** A lane's id. */
    status: string | null;
    pinned: boolean;
    /** Whether it has aged out, as of the last time its radar's archive was settled. */
    aged: boolean;
    supersedesId: string | null;
    dueAt: number | null;
    attachmentCount: number;
    commentCount: number;
    lastCommentAt: number | null;
    createdAt: number;
    updatedAt: number;
    /** The later of `updatedAt` and `lastCommentAt`. */
    activeAt: number;
    /** Set if a Helpdesk's client wrote it, to the name that they gave. */
    clientName: string | null;
    title: string | null;
    url: string | null;
    /** `explicitTags`, then the body's hashtags. */
    tags: JSONColumnType<string[]>;
    explicitTags: JSONColumnType<string[]>;
    mentions: JSONColumnType<Mention[]>;
    /** Null unless the blip is a captured email. */
    emailNotes: string | null;
    body: string;
  };
  blipTags: { blipId: string; tag: string; radarId: string };
  /** Each field's search terms. Only `full-text/` reads or writes them. */
  blipTerms: { blipId: string; title: string; tags: string; url: string; body: string };
  /** How many blips have each combination of values. `status` is empty for those in no lane. */
  blipCounts: {
    radarId: string;
    status: string;
    state: BlipState;
    aged: boolean;
    pinned: boolean;
    count: number;
  };
  /** How many blips that have not aged out carry each tag. */
  tagCounts: { radarId: string; tag: string; count: number };
  comments: Byline & {
    id: string;
    blipId: string;
    authorId: string | null;
    /** Never a reply itself: threads are one level deep. */
    parentId: string | null;
    visibility: "internal" | "client_pending" | "client";
    createdAt: number;
    /** For a reply that the client can see, which is never edited, when it became visible. */
    updatedAt: number;
    /** As on a blip. Such a comment has no author. */
    clientName: string | null;
    mentions: JSONColumnType<Mention[]>;
    body: string;
  };
  reactions: {
    blipId: string;
    userId: string;
    reaction: "up" | "down" | "heart" | "party" | "thinking" | "eyes";
    createdAt: number;
  };
}
