import { z } from "zod";
import { openAgent } from "../../../workspace/agents/access.ts";
import { revision } from "../../../workspace/agents/fields.ts";
import { copyMemoryToRadar, pinMemory } from "../../../workspace/agents/memory/curation.ts";
import { readMemory } from "../../../workspace/agents/memory/recall.ts";
import { forget, remember } from "../../../workspace/agents/memory/write.ts";
import { radarId } from "../../../workspace/fields.ts";
import { destinations } from "../../../workspace/reading/lists.ts";
import {
  ActionButton,
  Button,
  Card,
  Disclosure,
  defineAction,
  definePage,
  Form,
  Select,
  type Visit,
} from "../../kit/index.ts";
import { Revision } from "../shared/parts.tsx";
import { nameOptions } from "../shared/words.ts";
import { AgentPage } from "./frame.tsx";
import { canCurate, MemoryFacts, MemoryFields, memoryText } from "./memories.tsx";

function named(visit: Visit): { agent: string; name: string } {
  return { agent: visit.id(), name: visit.param("name") };
}

const revise = defineAction({
  name: "revise",
  input: memoryText.extend({ expectedRevision: z.coerce.number().pipe(revision) }),
  async run(visit, input) {
    await remember(visit, { ...named(visit), mode: "update", ...input });
    return "Saved.";
  },
});

const pin = defineAction({
  name: "pin",
  input: z.object({ pinned: z.stringbool() }),
  async run(visit, { pinned }) {
    await pinMemory(visit, { ...named(visit), pinned });
    return pinned ? "Pinned. Its whole text comes with every load." : "Unpinned.";
  },
});

const copy = defineAction({
  name: "copy",
  input: z.object({ radarId }),
  async run(visit, input) {
    const blip = await copyMemoryToRadar(visit, { ...named(visit), ...input });
    return { message: "Copied from the agent's memory.", redirect: `/blips/${blip.id}` };
  },
});

const remove = defineAction({
  name: "forget",
  input: z.object({}),
  async run(visit) {
    await forget(visit, { ...named(visit), reason: "Forgotten in the console" });
    return { message: "Forgotten.", redirect: `/agents/${visit.id()}/memories` };
  },
});

export const memoryPage = definePage({
  path: "/agents/:id/memories/:name",
  access: "person",
  actions: [revise, pin, copy, remove],
  async load(visit) {
    const agent = await openAgent(visit, visit.id());
    return {
      agent,
      memory: await readMemory(visit, agent, visit.param("name")),
      radars: await destinations(visit),
    };
  },
  render: ({ agent, memory, radars }) => (
    <AgentPage agent={agent}>
      <Card
        title={memory.description}
        actions={
          canCurate(agent) && (
            <>
              <ActionButton action={pin} hidden={{ pinned: !memory.pinned }}>
                {memory.pinned ? "Unpin" : "Pin"}
              </ActionButton>
              <ActionButton action={remove}>Forget</ActionButton>
            </>
          )
        }
      >
        <MemoryFacts memory={memory} />
        <pre class="instructions">{memory.body}</pre>
        {canCurate(agent) && (
          <Disclosure summary="Edit">
            <Form action={revise}>
              <Revision name="expectedRevision" value={memory.revision} />
              <MemoryFields {...memory} />
              <Button>Save</Button>
            </Form>
          </Disclosure>
        )}
      </Card>
      {radars.length > 0 && (
        <Card title="Copy to a radar" lead="Everyone who reads that radar can then read it.">
          <Form action={copy} inline>
            <Select name="radarId" label="Radar" hideLabel options={nameOptions(radars)} />
            <Button variant="plain">Copy</Button>
          </Form>
        </Card>
      )}
    </AgentPage>
  ),
});
