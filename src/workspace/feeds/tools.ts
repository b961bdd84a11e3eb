import { z } from "zod";
import { defineTool } from "../define-tool.ts";
import { radarId, uuid } from "../fields.ts";
import { feedUrl, lookback } from "./fields.ts";
import * as feeds from "./service.ts";

const feedId = uuid.describe("From list_feeds.");

export const listFeeds = defineTool({
  name: "list_feeds",
  description:
    "List the RSS and Atom feeds of a radar you own, and how each one's polling is going.",
  scope: "radars:manage",
  hints: { readOnly: true },
  input: z.object({ radarId }),
  examples: [
    "which blogs am I following here",
    "show my RSS subscriptions",
    "why have new articles stopped arriving",
    "when was that news source last checked",
    "are any of my feeds broken",
    "get a radar's feed subscriptions",
    "what news sources fill this list",
    "is the podcast feed still being fetched",
    "which sites do these articles come from",
  ],
  handler: async (input, context) =>
    (await feeds.listFeeds(context, input.radarId)).map(feeds.presentFeed),
});

export const createFeed = defineTool({
  name: "create_feed",
  description:
    "Subscribe a radar you own to an RSS or Atom feed. It is polled in the background, now and " +
    "every 15 minutes, and each new entry becomes a blip.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false, openWorld: true },
  input: z.object({
    radarId,
    url: feedUrl,
    lookback: lookback.describe("How far back to import."),
  }),
  examples: [
    "follow this blog on my reading list",
    "subscribe to their RSS",
    "pull new posts from this site in automatically",
    "track that project's release announcements",
    "add this podcast's episodes as they come out",
    "add an RSS or Atom feed",
    "keep me up to date with this newsletter's feed",
    "have that site's headlines land on my board",
    "watch this changelog for new entries",
  ],
  handler: async (input, context) => feeds.presentFeed(await feeds.createFeed(context, input)),
});

export const updateFeed = defineTool({
  name: "update_feed",
  description: "Pause or resume a feed, or change how far back it imports. Its URL cannot change.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: false },
  input: z.object({
    radarId,
    feedId,
    enabled: z.boolean().optional(),
    lookback: lookback.optional(),
  }),
  refuses: { url: "A feed's URL cannot change: use delete_feed, then create_feed." },
  examples: [
    "pause that blog while I'm away",
    "resume the RSS subscription",
    "also bring in last year's posts from that site",
    "mute this news source for now",
    "backfill the feed's older articles",
    "change a feed's settings",
    "take a break from that newsletter without unsubscribing",
    "start fetching those headlines again",
    "temporarily disable the podcast feed",
  ],
  handler: async (input, context) => feeds.presentFeed(await feeds.updateFeed(context, input)),
});

export const deleteFeed = defineTool({
  name: "delete_feed",
  description: "Unsubscribe a radar from a feed. Imported blips stay. To pause use update_feed.",
  scope: "radars:manage",
  hints: { readOnly: false, destructive: true, idempotent: true },
  input: z.object({ radarId, feedId }),
  examples: [
    "unsubscribe from that blog",
    "stop following this site",
    "remove the RSS source",
    "I don't want their articles any more",
    "drop that podcast from my list",
    "delete a feed subscription",
    "I'm tired of that news site, cut it off",
    "no more headlines from them, ever",
    "unfollow the newsletter",
  ],
  handler: async (input, context) => ({ deleted: (await feeds.deleteFeed(context, input)).id }),
});
