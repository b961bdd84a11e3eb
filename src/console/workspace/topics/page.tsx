import type { VNode } from "preact";
import { z } from "zod";
import { byName } from "../../../platform/text.ts";
import { openTopic } from "../../../workspace/access/topics.ts";
import { radarId } from "../../../workspace/fields.ts";
import type { Radar } from "../../../workspace/model.ts";
import { updateRadar } from "../../../workspace/radars/service.ts";
import { radarsWithCounts } from "../../../workspace/reading/lists.ts";
import {
  type Action,
  Button,
  Card,
  defineAction,
  definePage,
  EmptyState,
  Form,
  Select,
} from "../../kit/index.ts";
import { RadarTiles } from "../radars/list.tsx";
import { Markdown } from "../shared/markdown.tsx";
import { nameOptions } from "../shared/words.ts";
import { TopicPage } from "./frame.tsx";

const group = defineAction({
  name: "group",
  input: z.object({ radarId }),
  async run(visit, input) {
    const { name } = await updateRadar(visit, input.radarId, { topicId: visit.id() });
    return `${name} is in this topic.`;
  },
});

const ungroup = defineAction({
  name: "ungroup",
  input: z.object({ radarId }),
  async run(visit, input) {
    const { name } = await updateRadar(visit, input.radarId, { topicId: null });
    return `${name} is in no topic.`;
  },
});

export const topicPage = definePage({
  path: "/topics/:id",
  access: "person",
  actions: [group, ungroup],
  load: async (visit) => ({
    topic: await openTopic(visit, visit.id()),
    radars: byName(await radarsWithCounts(visit, ({ archived }) => !archived)),
  }),
  render({ topic, radars }) {
    const inside = radars.filter(({ topicId }) => topicId === topic.id);
    const addable = radars.filter(
      ({ topicId, ownerId, isDropBox, filter }) =>
        topicId !== topic.id && ownerId === topic.ownerId && !isDropBox && !filter,
    );
    return (
      <TopicPage topic={topic}>
        <Markdown text={topic.description ?? ""} />
        <RadarTiles radars={inside} />
        {inside.length === 0 && <EmptyState title="No radars here" icon="folder" />}
        {topic.role === "owner" && inside.length + addable.length > 0 && (
          <Card
            title="Arrange"
            lead={topic.cascade && "Every member gets access to a radar that you add."}
          >
            <div class="columns">
              <RadarChoice action={group} radars={addable} label="Radar to add" verb="Add" />
              <RadarChoice
                action={ungroup}
                radars={inside}
                label="Radar to take out"
                verb="Take out"
              />
            </div>
          </Card>
        )}
      </TopicPage>
    );
  },
});

interface RadarChoiceProps {
  action: Action;
  radars: Radar[];
  label: string;
  verb: string;
}

function RadarChoice({ action, radars, label, verb }: RadarChoiceProps): VNode | null {
  if (radars.length === 0) return null;
  return (
    <Form action={action} inline>
      <Select name="radarId" label={label} options={nameOptions(radars)} />
      <Button variant="plain">{verb}</Button>
    </Form>
  );
}
