import type { VNode } from "preact";
import { z } from "zod";
import { openAgent } from "../../../workspace/agents/access.ts";
import { type Brief, latestBriefs } from "../../../workspace/agents/briefs/read.ts";
import { deleteBrief, updateBrief } from "../../../workspace/agents/briefs/write.ts";
import { briefBody, key, revision, summary } from "../../../workspace/agents/fields.ts";
import {
  ActionButton,
  Badge,
  Button,
  Card,
  Disclosure,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  field,
  Time,
} from "../../kit/index.ts";
import { Facts, NewThing, Revision } from "../shared/parts.tsx";
import { AgentPage, canInstruct } from "./frame.tsx";

const add = defineAction({
  name: "add",
  input: z.object({
    name: key,
    description: summary,
    body: briefBody,
    expectedRevision: field.optional(z.coerce.number().pipe(revision)),
  }),
  async run(visit, input) {
    await updateBrief(visit, { agent: visit.id(), ...input });
    return "Saved.";
  },
});

/** Named apart, so that a refusal comes back to the form that was sent. */
const revise = { ...add, name: "revise" };

const remove = defineAction({
  name: "delete",
  input: z.object({ name: key }),
  async run(visit, { name }) {
    await deleteBrief(visit, visit.id(), name);
    return `Deleted ${name}.`;
  },
});

export const briefsPage = definePage({
  path: "/agents/:id/briefs",
  access: "person",
  actions: [add, revise, remove],
  async load(visit) {
    const agent = await openAgent(visit, visit.id());
    return { agent, briefs: await latestBriefs(visit, agent) };
  },
  render: ({ agent, briefs }) => (
    <AgentPage agent={agent}>
      <div class="spread">
        <p class="muted">Facts about the product that this agent works on.</p>
        {canInstruct(agent) && (
          <NewThing title="New brief">
            <Form action={add}>
              <Field
                name="name"
                label="Name"
                hint="Lowercase letters, digits and hyphens."
                required
              />
              <BriefFields />
            </Form>
          </NewThing>
        )}
      </div>
      {briefs.length === 0 && <EmptyState title="No briefs yet" icon="agent" />}
      {briefs.map((brief) => (
        <BriefCard key={brief.name} brief={brief} canEdit={canInstruct(agent)} />
      ))}
    </AgentPage>
  ),
});

function BriefFields({ description, body }: Partial<Brief>): VNode {
  return (
    <>
      <Field name="description" label="Description" value={description} maxLength={200} required />
      <Field name="body" label="Text" value={body} rows={8} required />
      <Button>Save brief</Button>
    </>
  );
}

function BriefCard({
  brief,
  canEdit,
}: {
  brief: Brief & { running: number };
  canEdit: boolean;
}): VNode {
  const { name, running, latest } = brief;
  return (
    <Card
      title={name}
      lead={brief.description}
      actions={
        canEdit && (
          <ActionButton
            action={remove}
            hidden={{ name }}
            confirm={`Delete ${name} and all its revisions?`}
            label={`Delete ${name}`}
            small
          >
            Delete
          </ActionButton>
        )
      }
    >
      <Facts>
        <span>Revision {latest}</span>
        <Time at={brief.createdAt} />
        {running < latest && (
          <Badge tone="warning">
            {running ? `You run revision ${running}` : "You do not run it yet"}
          </Badge>
        )}
      </Facts>
      <pre class="instructions">{brief.body}</pre>
      {canEdit && (
        <Disclosure summary="Edit">
          <Form action={revise} hidden={{ name }}>
            <Revision name="expectedRevision" value={latest} />
            <BriefFields {...brief} />
          </Form>
        </Disclosure>
      )}
    </Card>
  );
}
