import type { VNode } from "preact";
import { shorten } from "../../../platform/text.ts";
import type { ReachedAgent } from "../../../workspace/agents/access.ts";
import { agentsByName } from "../../../workspace/agents/definition/presenter.ts";
import { createAgent } from "../../../workspace/agents/definition/service.ts";
import { identity } from "../../../workspace/agents/fields.ts";
import { Button, defineAction, definePage, Field, Form, Page } from "../../kit/index.ts";
import { NewThing } from "../shared/parts.tsx";
import { PlainEmblem, Tile, TileList } from "../shared/tiles.tsx";
import { AgentBadges } from "./frame.tsx";

const create = defineAction({
  name: "create",
  input: identity.pick({ name: true, prompt: true }),
  run: async (visit, input) => ({ redirect: `/agents/${(await createAgent(visit, input)).id}` }),
});

export const agentsPage = definePage({
  path: "/agents",
  access: "person",
  actions: [create],
  load: agentsByName,
  render: (agents) => (
    <Page
      title="Agents"
      lead="Personas with a prompt and a memory, the same in every client."
      actions={
        <NewThing title="New agent">
          <Form action={create}>
            <Field name="name" label="Name" maxLength={80} required />
            <Field name="prompt" label="Prompt" rows={6} hint="Markdown. It can come later." />
            <Button>Create</Button>
          </Form>
        </NewThing>
      }
    >
      <TileList things={agents} noun="agent" icon="agent" tile={agentTile} />
    </Page>
  ),
});

function agentTile(agent: ReachedAgent): VNode {
  return (
    <Tile
      key={agent.id}
      href={`/agents/${agent.id}`}
      title={agent.name}
      text={shorten(agent.description, 120)}
      emblem={<PlainEmblem icon="agent" />}
    >
      <span>@{agent.slug}</span>
      <AgentBadges agent={agent} />
    </Tile>
  );
}
