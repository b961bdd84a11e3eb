import type { VNode } from "preact";
import { z } from "zod";
import { head } from "../../../platform/text.ts";
import { isRunnable, openAgent, type ReachedAgent } from "../../../workspace/agents/access.ts";
import {
  key,
  memoryBody,
  memoryType,
  revision,
  summary,
} from "../../../workspace/agents/fields.ts";
import {
  copyMemoryToRadar,
  listForgotten,
  pinMemory,
  restoreMemory,
} from "../../../workspace/agents/memory/curation.ts";
import type { PresentedMemory } from "../../../workspace/agents/memory/presenter.ts";
import { readMemory, recall } from "../../../workspace/agents/memory/recall.ts";
import { forget, remember } from "../../../workspace/agents/memory/write.ts";
import { MEMORY_TYPES } from "../../../workspace/agents/model.ts";
import { radarId, uuid } from "../../../workspace/fields.ts";
import { destinations } from "../../../workspace/reading/lists.ts";
import {
  ActionButton,
  asked,
  Badge,
  Button,
  Card,
  Disclosure,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  Select,
  Time,
  type Visit,
} from "../../kit/index.ts";
import { Pager, paging } from "../shared/paging.tsx";
import { Facts, NewThing, Revision, SearchBox } from "../shared/parts.tsx";
import { capitalized, counted, nameOptions, wordOptions } from "../shared/words.ts";
import { AgentPage, WrittenBy } from "./frame.tsx";

const QUERY_LENGTH = 200;

const memoryText = z.object({ type: memoryType, description: summary, body: memoryBody });

function canCurate(agent: ReachedAgent): boolean {
  return agent.levels.memory === "edit" && isRunnable(agent);
}

const add = defineAction({
  name: "add",
  input: memoryText.extend({ name: key }),
  async run(visit, input) {
    await remember(visit, { agent: visit.id(), mode: "create", allowSimilar: true, ...input });
    return "Remembered.";
  },
});

const restore = defineAction({
  name: "restore",
  input: z.object({ id: uuid }),
  run: async (visit, { id }) => `Restored ${(await restoreMemory(visit, visit.id(), id)).name}.`,
});

export const memoriesPage = definePage({
  path: "/agents/:id/memories",
  access: "person",
  actions: [add, restore],
  async load(visit) {
    const query = head(asked(visit, "q") ?? "", QUERY_LENGTH);
    return {
      agent: await openAgent(visit, visit.id()),
      ...(await recall(visit, { agent: visit.id(), query, sort: "recent", ...paging(visit) })),
      forgotten: await listForgotten(visit, visit.id()),
    };
  },
  render: ({ agent, memories, nextCursor, forgotten }, { query }) => (
    <AgentPage agent={agent}>
      <div class="spread">
        <SearchBox label="Search memories" />
        {canCurate(agent) && (
          <NewThing title="New memory">
            <Form action={add}>
              <Field
                name="name"
                label="Name"
                hint="Lowercase letters, digits and hyphens."
                required
              />
              <MemoryFields />
              <Button>Remember</Button>
            </Form>
          </NewThing>
        )}
      </div>
      {memories.length > 0 ? (
        <div class="rows">
          {memories.map((memory) => (
            <article key={memory.id} class="blip-row">
              <a class="headline" href={`/agents/${agent.id}/memories/${memory.name}`}>
                {memory.description}
              </a>
              <MemoryFacts memory={memory} />
            </article>
          ))}
        </div>
      ) : (
        <EmptyState title={query.size > 0 ? "No memory matches" : "No memories yet"} icon="agent" />
      )}
      <Pager next={nextCursor} />
      {forgotten.length > 0 && (
        <Disclosure summary={counted(forgotten.length, "forgotten memory", "forgotten memories")}>
          <p class="muted small">Each is erased 30 days after it was forgotten.</p>
          <div class="rows">
            {forgotten.map(({ id, name, description }) => (
              <div key={id} class="spread">
                <p>
                  {description} <span class="mono muted">{name}</span>
                </p>
                {canCurate(agent) && (
                  <ActionButton action={restore} hidden={{ id }} label={`Restore ${name}`} small>
                    Restore
                  </ActionButton>
                )}
              </div>
            ))}
          </div>
        </Disclosure>
      )}
    </AgentPage>
  ),
});

function MemoryFacts({ memory }: { memory: PresentedMemory }): VNode {
  return (
    <Facts>
      {memory.pinned && <Badge tone="accent">Pinned</Badge>}
      <Badge>{capitalized(memory.type)}</Badge>
      <span class="mono">{memory.name}</span>
      <WrittenBy {...memory} />
      <Time at={memory.updatedAt} />
    </Facts>
  );
}

function MemoryFields({ type, description, body }: Partial<PresentedMemory>): VNode {
  return (
    <>
      <Field name="description" label="Description" value={description} maxLength={200} required />
      <Select name="type" label="Type" options={wordOptions(MEMORY_TYPES)} value={type} />
      <Field name="body" label="Text" value={body} rows={6} required />
    </>
  );
}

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
