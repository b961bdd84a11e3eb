import { z } from "zod";
import { ROLES } from "../access/policy.ts";
import { defineTool } from "../define-tool.ts";
import { email, radarId, radarRef, uuid } from "../fields.ts";
import { publicUrl, setVisibility } from "./publishing.ts";
import * as grants from "./radar-grants.ts";
import { listRadarAgents, listRadarMembers as membersOf } from "./radar-members.ts";

export const shareRadar = defineTool({
  name: "share_radar",
  description:
    "Give an existing account access to one radar, or change its role. Only the person can " +
    "grant owner or invite a new address. For a public link use set_radar_visibility.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false, idempotent: true },
  input: z.object({ radarId: radarRef, email, role: z.enum(ROLES).default("viewer") }),
  examples: [
    "share this board with my colleague",
    "let my partner edit the shopping list",
    "give her read-only access to the project",
    "add a collaborator by email",
    "downgrade him from editor to viewer on this list",
    "invite Sam to work on this list with me",
    "my manager should be able to see the board",
    "bring a teammate onto the project",
  ],
  async handler({ radarId: target, ...share }, context) {
    const status = await grants.shareRadar(context, target, share);
    // A connection cannot invite, so these never vary.
    return { status, ...share, approved: false, inviteUrl: null };
  },
});

export const listRadarMembers = defineTool({
  name: "list_radar_members",
  description:
    "List everyone who can read a radar, with their role and its source, waiting invitations, " +
    "and the agents that can be @mentioned on it.",
  scope: "radars:read",
  hints: { readOnly: true },
  input: z.object({ radarId: radarRef }),
  examples: [
    "who can see this board",
    "who has permission to edit the project",
    "whom can I mention on this list",
    "show the collaborators and pending invites",
    "why does she have access to my notes",
    "list a radar's members and roles",
    "who did I share this list with",
    "is anyone else able to read this notebook",
    "who is working with me on this project",
  ],
  async handler(input, context) {
    const members = await membersOf(context, input.radarId);
    return { members, agents: await listRadarAgents(context, input.radarId) };
  },
});

export const removeRadarMember = defineTool({
  name: "remove_radar_member",
  description:
    "Take away someone's direct access to a radar. Access through a cascading topic " +
    "continues: end that with remove_topic_member.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true, idempotent: true },
  input: z.object({ radarId, userId: uuid.describe("From list_radar_members.") }),
  examples: [
    "stop sharing this board with him",
    "revoke her access to the project",
    "remove a collaborator from my list",
    "the freelancer shouldn't see these notes any more",
    "unshare the notebook from one person",
    "remove a member from a radar",
    "lock him out of this board",
    "she's off the project, cut her access",
    "kick that person off my list",
  ],
  async handler(input, context) {
    await grants.removeRadarMember(context, input.radarId, input.userId);
    return { removed: input.userId };
  },
});

export const revokeRadarInvite = defineTool({
  name: "revoke_radar_invite",
  description:
    "Withdraw a waiting invitation to a radar. For someone who has joined use remove_radar_member.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true, idempotent: true },
  input: z.object({ radarId, email }),
  examples: [
    "cancel the invite to this board",
    "I mistyped the address when inviting someone to the project",
    "take back the pending invitation to my list",
    "uninvite a guest who hasn't signed up yet",
    "revoke a pending radar invitation",
    "I changed my mind about asking him onto the board",
    "they never accepted, withdraw the offer to join this list",
    "rescind the project invite",
  ],
  async handler(input, context) {
    await grants.revokeRadarInvite(context, input.radarId, input.email);
    return { revoked: true };
  },
});

export const setRadarVisibility = defineTool({
  name: "set_radar_visibility",
  description:
    "Publish a radar at an unguessable link that anyone can read, or make it private again. " +
    "For named people use share_radar.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    radarId: radarRef,
    visibility: z.enum(["private", "public"]),
    allowSearchEngines: z.boolean().default(false),
    rotateLink: z.boolean().default(false).describe("Replace the link for good."),
  }),
  examples: [
    "make this board public",
    "give me a link anyone can open without an account",
    "take my blog offline",
    "the link leaked, get me a new one",
    "let search engines index my published notes",
    "publish or unpublish a radar",
    "put this list on the web",
    "hide it from the world again",
    "turn off the public link",
  ],
  async handler({ radarId: target, ...publication }, context) {
    const radar = await setVisibility(context, target, publication);
    return { id: radar.id, visibility: radar.visibility, publicUrl: publicUrl(context, radar) };
  },
});
