import type { VNode } from "preact";
import { z } from "zod";
import { byName } from "../../../platform/text.ts";
import { type ReadableTopic, readableTopics } from "../../../workspace/access/topics.ts";
import { radarName } from "../../../workspace/radars/fields.ts";
import { createTopic } from "../../../workspace/topics/service.ts";
import { Button, defineAction, definePage, Field, Form, Page } from "../../kit/index.ts";
import { Emblem } from "../shared/looks.tsx";
import { NewThing } from "../shared/parts.tsx";
import { Tile, TileList } from "../shared/tiles.tsx";
import { TopicBadges } from "./frame.tsx";

const create = defineAction({
  name: "create",
  input: z.object({ name: radarName }),
  run: async (visit, input) => ({ redirect: `/topics/${(await createTopic(visit, input)).id}` }),
});

export const topicsPage = definePage({
  path: "/topics",
  access: "person",
  actions: [create],
  load: async (visit) =>
    byName(await readableTopics(visit)).sort((a, b) => a.position - b.position),
  render: (topics) => (
    <Page
      title="Topics"
      lead="Folders of radars, which can be shared as a whole."
      actions={
        <NewThing title="New topic">
          <Form action={create}>
            <Field name="name" label="Name" maxLength={120} required />
            <Button>Create</Button>
          </Form>
        </NewThing>
      }
    >
      <TileList things={topics} noun="topic" icon="folder" tile={topicTile} />
    </Page>
  ),
});

function topicTile(topic: ReadableTopic): VNode {
  return (
    <Tile
      key={topic.id}
      href={`/topics/${topic.id}`}
      title={topic.name}
      text={topic.tagline}
      emblem={<Emblem of={topic} />}
    >
      <TopicBadges topic={topic} />
    </Tile>
  );
}
