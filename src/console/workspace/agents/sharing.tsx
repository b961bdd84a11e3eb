import type { VNode } from "preact";
import { z } from "zod";
import { emailAddress } from "../../../accounts/users.ts";
import { byName } from "../../../platform/text.ts";
import { readableTopics } from "../../../workspace/access/topics.ts";
import { openAgent } from "../../../workspace/agents/access.ts";
import {
  type ListedShare,
  listShares,
  shareAgent,
  transferAgent,
  unshareAgent,
} from "../../../workspace/agents/sharing/shares.ts";
import { topicId } from "../../../workspace/fields.ts";
import {
  ActionButton,
  Button,
  Card,
  type Column,
  Confirm,
  defineAction,
  definePage,
  Field,
  Form,
  Select,
  Table,
} from "../../kit/index.ts";
import { capitalized, nameOptions, wordOptions } from "../shared/words.ts";
import { AgentPage } from "./frame.tsx";

const levels = z.object({
  prompt: z.enum(["view", "edit"]),
  memory: z.enum(["none", "view", "edit"]),
});

const shareWithPerson = defineAction({
  name: "share",
  input: levels.extend({ email: emailAddress }),
  async run(visit, input) {
    await shareAgent(visit, visit.id(), input);
    return `Shared with ${input.email}.`;
  },
});

const shareWithTopic = defineAction({
  name: "share-with-topic",
  input: levels.extend({ topicId }),
  async run(visit, input) {
    await shareAgent(visit, visit.id(), input);
    return "Shared with the topic's members.";
  },
});

const unshare = defineAction({
  name: "unshare",
  input: z.union([z.object({ email: emailAddress }), z.object({ topicId })]),
  async run(visit, recipient) {
    await unshareAgent(visit, visit.id(), recipient);
    return "Removed.";
  },
});

const transfer = defineAction({
  name: "transfer",
  input: z.object({ email: emailAddress }),
  async run(visit, { email }) {
    await transferAgent(visit, visit.id(), email);
    return { message: `${email} now owns this agent.`, redirect: `/agents/${visit.id()}` };
  },
});

const COLUMNS: Column<ListedShare>[] = [
  {
    heading: "With",
    cell: ({ email, topicName }) => (
      <span class="breakable">{email ?? `The topic ${topicName}`}</span>
    ),
  },
  { heading: "Prompt", cell: ({ prompt }) => capitalized(prompt) },
  { heading: "Memory", cell: ({ memory }) => capitalized(memory) },
  {
    heading: "Actions",
    kind: "actions",
    cell: ({ email, topicId, topicName }) => (
      <ActionButton
        action={unshare}
        hidden={email ? { email } : { topicId: String(topicId) }}
        label={`Remove ${email ?? topicName}`}
        small
      >
        Remove
      </ActionButton>
    ),
  },
];

export const agentSharingPage = definePage({
  path: "/agents/:id/sharing",
  access: "person",
  actions: [shareWithPerson, shareWithTopic, unshare, transfer],
  load: async (visit) => ({
    agent: await openAgent(visit, visit.id()),
    shares: await listShares(visit, visit.id()),
    topics: byName(await readableTopics(visit)),
  }),
  render: ({ agent, shares, topics }) => (
    <AgentPage agent={agent}>
      <Card
        title="Shares"
        lead="A recipient must accept the agent before running it. To change their access, share again."
      >
        {shares.length > 0 && <Table label="Shares" rows={shares} columns={COLUMNS} />}
        <Form action={shareWithPerson} inline>
          <Field name="email" label="Email address" type="email" required />
          <LevelFields />
          <Button>Share</Button>
        </Form>
        {topics.length > 0 && (
          <Form action={shareWithTopic} inline>
            <Select name="topicId" label="Or everyone in a topic" options={nameOptions(topics)} />
            <LevelFields />
            <Button variant="plain">Share with topic</Button>
          </Form>
        )}
      </Card>
      <Card
        title="Transfer"
        lead="To someone who has accepted the live prompt. You stay an editor; its tokens and permissive values are dropped."
      >
        <Form action={transfer} inline>
          <Field name="email" label="New owner" type="email" required />
          <Confirm question="Give this agent away? Only the new owner can give it back.">
            Transfer
          </Confirm>
        </Form>
      </Card>
    </AgentPage>
  ),
});

function LevelFields(): VNode {
  return (
    <>
      <Select name="prompt" label="Prompt" options={wordOptions(levels.shape.prompt.options)} />
      <Select name="memory" label="Memory" options={wordOptions(levels.shape.memory.options)} />
    </>
  );
}
