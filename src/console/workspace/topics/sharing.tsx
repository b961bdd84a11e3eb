import { z } from "zod";
import { emailAddress } from "../../../accounts/users.ts";
import { openTopic } from "../../../workspace/access/topics.ts";
import { uuid } from "../../../workspace/fields.ts";
import {
  listTopicMembers,
  removeTopicMember,
  revokeTopicInvite,
  shareTopic,
} from "../../../workspace/sharing/topic-members.ts";
import { setCascade } from "../../../workspace/topics/service.ts";
import { Button, Card, defineAction, definePage, Form, field, Switch } from "../../kit/index.ts";
import { Members, sharedMessage } from "../shared/members.tsx";
import { TopicPage } from "./frame.tsx";

const roles = ["viewer", "editor"] as const;

const share = defineAction({
  name: "share",
  input: z.object({ email: emailAddress, role: z.enum(roles) }),
  run: async (visit, input) =>
    sharedMessage(await shareTopic(visit, visit.id(), input), input.email),
});

const remove = defineAction({
  name: "remove",
  input: z.object({ userId: uuid }),
  async run(visit, { userId }) {
    await removeTopicMember(visit, visit.id(), userId);
    return "Removed.";
  },
});

const withdraw = defineAction({
  name: "withdraw",
  input: z.object({ email: emailAddress }),
  async run(visit, { email }) {
    await revokeTopicInvite(visit, visit.id(), email);
    return "Invitation withdrawn.";
  },
});

const switchCascade = defineAction({
  name: "cascade",
  input: z.object({ cascade: field.checkbox }),
  async run(visit, { cascade }) {
    await setCascade(visit, visit.id(), cascade);
    return cascade
      ? "Members have access to every radar here."
      : "Membership gives no access to radars.";
  },
});

export const topicSharingPage = definePage({
  path: "/topics/:id/sharing",
  access: "person",
  actions: [share, remove, withdraw, switchCascade],
  load: async (visit) => ({
    topic: await openTopic(visit, visit.id()),
    members: await listTopicMembers(visit, visit.id()),
  }),
  render: ({ topic, members }) => (
    <TopicPage topic={topic}>
      <Members
        members={members.map((each) =>
          each.role === "owner" ? { ...each, fixed: "Made this topic" } : each,
        )}
        manage={topic.role === "owner" ? { roles, share, remove, withdraw } : undefined}
      />
      {topic.role === "owner" && (
        <Card title="Cascade">
          <Form action={switchCascade}>
            <Switch
              name="cascade"
              label="Share its radars too"
              hint="Each member has their role on every radar in the topic, and on any that you add later."
              checked={topic.cascade}
            />
            <Button>Save</Button>
          </Form>
        </Card>
      )}
    </TopicPage>
  ),
});
