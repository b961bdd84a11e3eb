import { openAgent } from "../../../workspace/agents/access.ts";
import { listActivity } from "../../../workspace/agents/activity/list.ts";
import { definePage, EmptyState, Time } from "../../kit/index.ts";
import { Pager, paging } from "../shared/paging.tsx";
import { Facts } from "../shared/parts.tsx";
import { AgentPage } from "./frame.tsx";

export const agentActivityPage = definePage({
  path: "/agents/:id/activity",
  access: "person",
  load: async (visit) => ({
    agent: await openAgent(visit, visit.id()),
    ...(await listActivity(visit, { agent: visit.id(), kind: "all", ...paging(visit) })),
  }),
  render: ({ agent, items, nextCursor }) => (
    <AgentPage agent={agent}>
      {items.length > 0 ? (
        <div class="rows">
          {items.map(({ summary, note, kind, memoryChanges, cosigner, clientLabel, at }) => (
            <article key={at + summary} class="blip-row">
              <p>{summary}</p>
              {note && <p class="muted small">{note}</p>}
              {kind === "session" && memoryChanges.length > 0 && (
                <p class="muted small">
                  Memories: {memoryChanges.map(({ op, name }) => `${name} (${op})`).join(", ")}
                </p>
              )}
              <Facts>
                {cosigner && <strong>{cosigner.name}</strong>}
                {clientLabel && <span>through {clientLabel}</span>}
                <Time at={at} />
              </Facts>
            </article>
          ))}
        </div>
      ) : (
        <EmptyState title="Nothing has happened yet" icon="pulse" />
      )}
      <Pager next={nextCursor} />
    </AgentPage>
  ),
});
