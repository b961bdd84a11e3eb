type TopicRole = "viewer" | "editor";

export interface SharingTables {
  topics: {
    id: string;
    /** Also the primary owner of every radar in it. */
    ownerId: string;
    name: string;
    tagline: string | null;
    description: string | null;
    accent: string;
    glyph: string;
    /** Whether each member has their role on every radar in it. */
    cascade: boolean;
    archived: boolean;
    position: number;
    createdAt: number;
  };
  /** The owner has no row. */
  topicMembers: { topicId: string; userId: string; role: TopicRole; createdAt: number };
  /** Grants that wait for an account with that address. */
  topicInvitations: { topicId: string; email: string; role: TopicRole; createdAt: number };
  radarInvitations: {
    radarId: string;
    email: string;
    role: TopicRole | "owner";
    createdAt: number;
  };
}
