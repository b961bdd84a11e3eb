import { z } from "zod";
import { openOwnTopic } from "../../../workspace/access/topics.ts";
import { radarName } from "../../../workspace/radars/fields.ts";
import { deleteTopic, updateTopic } from "../../../workspace/topics/service.ts";
import {
  ActionButton,
  Button,
  Card,
  defineAction,
  definePage,
  Field,
  Form,
} from "../../kit/index.ts";
import { LooksFields, looksInput } from "../shared/looks.tsx";
import { TopicPage } from "./frame.tsx";

const describe = defineAction({
  name: "describe",
  input: looksInput.extend({ name: radarName }),
  async run(visit, input) {
    await updateTopic(visit, visit.id(), input);
    return "Saved.";
  },
});

const archive = defineAction({
  name: "archive",
  input: z.object({ archived: z.stringbool() }),
  async run(visit, input) {
    await updateTopic(visit, visit.id(), input);
    return input.archived ? "Archived." : "Restored.";
  },
});

const remove = defineAction({
  name: "delete",
  input: z.object({}),
  async run(visit) {
    await deleteTopic(visit, visit.id());
    return { message: "Topic deleted. Its radars remain.", redirect: "/topics" };
  },
});

export const topicSettingsPage = definePage({
  path: "/topics/:id/settings",
  access: "person",
  actions: [describe, archive, remove],
  load: (visit) => openOwnTopic(visit, visit.id()),
  render: (topic) => (
    <TopicPage topic={topic}>
      <Card title="Details">
        <Form action={describe}>
          <Field name="name" label="Name" value={topic.name} maxLength={120} required />
          <LooksFields of={topic} />
          <Button>Save details</Button>
        </Form>
      </Card>
      <Card title="Archive or delete" lead="Archiving changes nobody's access.">
        <div class="row">
          <ActionButton action={archive} hidden={{ archived: !topic.archived }}>
            {topic.archived ? "Restore" : "Archive"}
          </ActionButton>
          <ActionButton
            action={remove}
            confirm={`Delete ${topic.name}? Its radars stay, but its members lose the access that it gave.`}
          >
            Delete topic
          </ActionButton>
        </div>
      </Card>
    </TopicPage>
  ),
});
