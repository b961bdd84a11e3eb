import type { VNode } from "preact";
import { z } from "zod";
import { feedUrl, lookback } from "../../../workspace/feeds/fields.ts";
import type { Feed } from "../../../workspace/feeds/model.ts";
import { createFeed, deleteFeed, listFeeds, updateFeed } from "../../../workspace/feeds/service.ts";
import { uuid } from "../../../workspace/fields.ts";
import {
  ActionButton,
  Badge,
  Button,
  Card,
  type Column,
  defineAction,
  definePage,
  Field,
  Form,
  Select,
  Table,
  Time,
} from "../../kit/index.ts";
import { labelOptions } from "../shared/words.ts";
import { loadRadar, RadarPage } from "./frame.tsx";

const LOOKBACKS: Record<Feed["lookback"], string> = {
  day: "The last day",
  week: "The last week",
  month: "The last month",
  year: "The last year",
  forever: "Everything",
};

const add = defineAction({
  name: "add",
  input: z.object({ url: feedUrl, lookback }),
  async run(visit, input) {
    await createFeed(visit, { radarId: visit.id(), ...input });
    return "Feed added. Its entries arrive shortly.";
  },
});

const toggle = defineAction({
  name: "toggle",
  input: z.object({ feedId: uuid, enabled: z.stringbool() }),
  async run(visit, input) {
    await updateFeed(visit, { radarId: visit.id(), ...input });
    return input.enabled ? "Feed resumed." : "Feed paused.";
  },
});

const remove = defineAction({
  name: "remove",
  input: z.object({ feedId: uuid }),
  async run(visit, { feedId }) {
    await deleteFeed(visit, { radarId: visit.id(), feedId });
    return "Feed removed.";
  },
});

function Health({ enabled, lastError, lastPolledAt }: Feed): VNode {
  if (!enabled) return <Badge>Paused</Badge>;
  if (lastError) return <Badge tone="danger">Failing</Badge>;
  return lastPolledAt === null ? <Badge>Waiting</Badge> : <Time at={lastPolledAt} />;
}

const COLUMNS: Column<Feed>[] = [
  {
    heading: "Feed",
    cell: ({ title, url, lastError }) => (
      <>
        <strong>{title}</strong>
        <div class="muted small breakable">{url}</div>
        <div class="fault small">{lastError}</div>
      </>
    ),
  },
  { heading: "Checked", cell: (feed) => <Health {...feed} /> },
  { heading: "Blips", kind: "number", cell: ({ itemCount }) => itemCount },
  {
    heading: "Actions",
    kind: "actions",
    cell: ({ id: feedId, enabled }) => (
      <div class="row">
        <ActionButton action={toggle} hidden={{ feedId, enabled: !enabled }} small>
          {enabled ? "Pause" : "Resume"}
        </ActionButton>
        <ActionButton
          action={remove}
          hidden={{ feedId }}
          confirm="Remove this feed? Its blips stay."
          small
        >
          Remove
        </ActionButton>
      </div>
    ),
  },
];

export const feedsPage = definePage({
  path: "/radars/:id/feeds",
  access: "person",
  actions: [add, toggle, remove],
  load: async (visit) => ({
    radar: await loadRadar(visit),
    feeds: await listFeeds(visit, visit.id()),
  }),
  render: ({ radar, feeds }) => (
    <RadarPage radar={radar}>
      <Card title="Feeds" lead="Each new entry of an RSS or Atom feed becomes a blip.">
        {feeds.length > 0 && <Table label="Feeds" rows={feeds} columns={COLUMNS} />}
        <Form action={add} inline>
          <Field name="url" label="Feed address" type="url" required />
          <Select name="lookback" label="Import" options={labelOptions(LOOKBACKS)} value="week" />
          <Button>Add feed</Button>
        </Form>
      </Card>
    </RadarPage>
  ),
});
