import { UNUSED_ID } from "../scene.ts";

const email = "owner@localhost";
const file = { filename: "a.txt", contentType: "text/plain", size: 1 };
const userId = UNUSED_ID;

/**
 * Every way to name something of someone's: the tool, what it names, the role and scope that it
 * needs, and its arguments, given the id, the ids of the caller's own and the thing that is named.
 * A `radar or slug` is a plain string, and the role `visitor` means that the slug is enough.
 * What is `misplaced` is named under something of the caller's that it is no part of.
 */
// biome-ignore format: a table
export const PROBES = [
  ["read_radar", "radar or slug", "visitor", "read", (radarId) => ({ radarId })],
  ["list_tags", "radar or slug", "visitor", "read", (radarId) => ({ radarId })],
  ["list_radar_members", "radar or slug", "viewer", "read", (radarId) => ({ radarId })],
  ["search_blips", "radar", "viewer", "read", (radarId) => ({ radarId })],
  ["search_blips", "radar", "viewer", "read", (preferRadarId) => ({ preferRadarId })],
  ["list_notifications", "radar", "viewer", "read", (radarId) => ({ radarId })],
  ["mark_notifications_read", "radar", "viewer", "write", (radarId) => ({ radarId })],
  ["update_dashboard", "radar", "viewer", "write", (radarId, { dashboardId }) => ({ dashboardId, append: [{ radarId }] })],
  ["create_upload_ticket", "radar", "editor", "write", (radarId) => ({ radarId, ...file })],
  ["create_blip", "radar", "editor", "write", (radarId) => ({ radarId, body: "x" })],
  ["update_blip", "radar", "editor", "write", (radarId, { blipId }) => ({ blipId, radarId })],
  ["update_radar", "radar", "editor", "write", (radarId) => ({ radarId, tagline: "x" })],
  ["update_radar", "radar", "owner", "manage", (radarId) => ({ radarId, topicId: null })],
  ["delete_radar", "radar or slug", "owner", "manage", (radarId) => ({ radarId, confirmName: "x" })],
  ["set_radar_lanes", "radar or slug", "owner", "manage", (radarId) => ({ radarId, lanes: null })],
  ["set_radar_theme", "radar or slug", "owner", "manage", (radarId) => ({ radarId, preset: "noir" })],
  ["set_radar_visibility", "radar or slug", "owner", "manage", (radarId) => ({ radarId, visibility: "public" })],
  ["set_radar_topic", "radar or slug", "primary", "manage", (radarId, { topicId }) => ({ radarId, topicId })],
  ["share_radar", "radar or slug", "owner", "manage", (radarId) => ({ radarId, email })],
  ["remove_radar_member", "radar", "owner", "manage", (radarId) => ({ radarId, userId })],
  ["revoke_radar_invite", "radar", "owner", "manage", (radarId) => ({ radarId, email })],
  ["list_webhooks", "radar or slug", "owner", "manage", (radarId) => ({ radarId })],
  ["create_webhook", "radar or slug", "owner", "manage", (radarId) => ({ radarId, name: "x" })],
  ["list_subscriptions", "radar", "owner", "manage", (radarId) => ({ radarId })],
  ["list_subscription_deliveries", "radar", "owner", "manage", (radarId, _, { subscriptionId }) => ({ radarId, subscriptionId })],
  ["delete_subscription", "radar", "owner", "manage", (radarId, _, { subscriptionId }) => ({ radarId, subscriptionId })],
  ["list_feeds", "radar", "primary", "manage", (radarId) => ({ radarId })],
  ["create_feed", "radar", "primary", "manage", (radarId, { url }) => ({ radarId, url, lookback: "day" })],
  ["update_feed", "radar", "primary", "manage", (radarId) => ({ radarId, feedId: UNUSED_ID, enabled: false })],
  ["delete_feed", "radar", "primary", "manage", (radarId) => ({ radarId, feedId: UNUSED_ID })],
  ["read_architecture", "radar", "viewer", "read", (radarId) => ({ radarId })],
  ["propose_adr", "radar", "editor", "write", (radarId) => ({ radarId, title: "x", rationale: "x" })],
  ["upsert_boundary", "radar", "editor", "write", (radarId) => ({ radarId, title: "x" })],
  ["upsert_contract", "radar", "editor", "write", (radarId, { blipId }) => ({ radarId, title: "x", a: blipId, b: UNUSED_ID })],

  ["update_webhook", "webhook", "owner", "manage", (webhookId) => ({ webhookId, enabled: false })],
  ["rotate_webhook_secret", "webhook", "owner", "manage", (webhookId) => ({ webhookId })],
  ["delete_webhook", "webhook", "owner", "manage", (webhookId) => ({ webhookId })],
  ["list_subscription_deliveries", "misplaced subscription", "owner", "manage", (subscriptionId, { radarId }) => ({ radarId, subscriptionId })],
  ["delete_subscription", "misplaced subscription", "owner", "manage", (subscriptionId, { radarId }) => ({ radarId, subscriptionId })],

  ["list_integration_deliveries", "portal", "primary", "read", (integrationId) => ({ integrationId })],
  ["pause_integration_delivery", "portal", "primary", "write", (integrationId) => ({ integrationId })],
  ["unenroll_helpdesk_radar", "portal", "primary", "write", (integrationId, _, { radarId }) => ({ integrationId, radarId })],
  ["unenroll_helpdesk_radar", "misplaced radar", "primary", "write", (radarId, { integrationId }) => ({ integrationId, radarId })],

  ["get_blip", "blip", "viewer", "read", (blipId) => ({ blipId })],
  ["get_blip_reminder", "blip", "viewer", "read", (blipId) => ({ blipId })],
  ["get_email", "email", "viewer", "read", (blipId) => ({ blipId })],
  ["download_original_email", "email", "viewer", "read", (blipId) => ({ blipId })],
  ["list_comments", "blip", "viewer", "read", (blipId) => ({ blipId })],
  ["create_comment", "blip", "viewer", "write", (blipId) => ({ blipId, body: "x" })],
  ["react_to_blip", "blip", "viewer", "write", (blipId) => ({ blipId, reaction: "up" })],
  ["update_blip", "blip", "editor", "write", (blipId, { radarId }) => ({ blipId, radarId })],
  ["delete_blip", "blip", "editor", "write", (blipId) => ({ blipId })],

  ["update_comment", "comment", "primary", "write", (commentId) => ({ commentId, body: "x" })],
  ["delete_comment", "comment", "owner", "write", (commentId) => ({ commentId })],

  ["read_topic", "topic", "viewer", "read", (topicId) => ({ topicId })],
  ["list_topic_members", "topic", "viewer", "read", (topicId) => ({ topicId })],
  ["update_topic", "topic", "owner", "manage", (topicId) => ({ topicId, name: "x" })],
  ["delete_topic", "topic", "owner", "manage", (topicId) => ({ topicId })],
  ["share_topic", "topic", "owner", "manage", (topicId) => ({ topicId, email })],
  ["remove_topic_member", "topic", "owner", "manage", (topicId) => ({ topicId, userId })],
  ["revoke_topic_invite", "topic", "owner", "manage", (topicId) => ({ topicId, email })],
  ["create_radar", "topic", "owner", "manage", (topicId) => ({ name: "x", topicId })],
  ["update_radar", "topic", "owner", "manage", (topicId, { radarId }) => ({ radarId, topicId })],
  ["set_radar_topic", "topic", "owner", "manage", (topicId, { radarId }) => ({ radarId, topicId })],
];

/** Tried only where they must refuse: no radar here is an architecture, and no two links are alike. */
export const ONLY_REFUSED = ["read_architecture", "download_original_email"];

/** Reads that range over all that the caller can reach: each shows every readable radar. */
export const sweepsOf = ({ own: { smartId, dashboardId, widgetId } }) => [
  ["list_radars", { includeArchived: true }],
  ["list_tags", {}],
  ["list_tags", { radarId: smartId }],
  ["read_radar", { radarId: smartId }],
  ["search_blips", {}],
  ["search_blips", { query: "common", radarId: smartId }],
  ["search_suggestions", {}],
  ["preview_dashboard_query", { query: "", display: "lanes" }],
  ["read_dashboard_widget", { dashboardId, widgetId }],
];

/** Reads that show a part of it, and guesses at what else there is. */
export const glancesOf = ({ topics, radars }) => [
  ["list_topics", {}],
  ["read_drop_box", {}],
  ["list_notifications", {}],
  ["list_integrations", {}],
  ["search_blips", { query: "in:board topic:folder from:p" }],
  ["search_blips", { query: "in:bord topic:foldr" }],
  ...radars.map(({ id }) => ["search_blips", { query: `-in:${id}` }]),
  ...topics.map(({ id }) => ["search_blips", { query: `topic:${id}` }]),
];
