import type { VNode } from "preact";
import { z } from "zod";
import { counted, head } from "../../../platform/text.ts";
import { isRunnable, openAgent, type ReachedAgent } from "../../../workspace/agents/access.ts";
import { key, memoryBody, memoryType, summary } from "../../../workspace/agents/fields.ts";
import { listForgotten, restoreMemory } from "../../../workspace/agents/memory/curation.ts";
import type { PresentedMemory } from "../../../workspace/agents/memory/presenter.ts";
import { recall } from "../../../workspace/agents/memory/recall.ts";
import { remember } from "../../../workspace/agents/memory/write.ts";
import { MEMORY_TYPES } from "../../../workspace/agents/model.ts";
import { uuid } from "../../../workspace/fields.ts";
import {
  ActionButton,
  asked,
  Badge,
  Button,
  Disclosure,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  Select,
  Time,
} from "../../kit/index.ts";
import { Pager, paging } from "../shared/paging.tsx";
import { Facts, NewThing, SearchBox } from "../shared/parts.tsx";
import { capitalized, wordOptions } from "../shared/words.ts";
import { AgentPage, WrittenBy } from "./frame.tsx";

const QUERY_LENGTH = 200;

export const memoryText = z.object({ type: memoryType, description: summary, body: memoryBody });

export function canCurate(agent: ReachedAgent): boolean {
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

export function MemoryFacts({ memory }: { memory: PresentedMemory }): VNode {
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

export function MemoryFields({ type, description, body }: Partial<PresentedMemory>): VNode {
  return (
    <>
      <Field name="description" label="Description" value={description} maxLength={200} required />
      <Select name="type" label="Type" options={wordOptions(MEMORY_TYPES)} value={type} />
      <Field name="body" label="Text" value={body} rows={6} required />
    </>
  );
}
