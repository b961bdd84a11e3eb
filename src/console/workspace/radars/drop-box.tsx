import { CLOSED_STATES, STATES } from "../../../workspace/model.ts";
import { findDropBox } from "../../../workspace/radars/service.ts";
import { cardsOf } from "../../../workspace/reading/cards.ts";
import { destinations } from "../../../workspace/reading/lists.ts";
import { findPage } from "../../../workspace/reading/page.ts";
import { standardView } from "../../../workspace/reading/view.ts";
import { ActionButton, definePage, EmptyState, LinkButton, Page } from "../../kit/index.ts";
import { BlipPost } from "../blips/card.tsx";
import { addBlip, COMPOSER_BODY_LIMIT, Composer } from "../blips/composer.tsx";
import { fileBlip, MoveToRadar } from "../blips/filing.tsx";
import { Pager, paging } from "../shared/paging.tsx";

const states = STATES.filter((state) => !CLOSED_STATES.includes(state));

export const dropBoxPage = definePage({
  path: "/drop-box",
  access: "person",
  bodyLimit: COMPOSER_BODY_LIMIT,
  actions: [addBlip, fileBlip],
  async load(visit) {
    const box = await findDropBox(visit);
    const page =
      box &&
      (await findPage(visit.db, await standardView(visit, box), { states, ...paging(visit) }));
    return {
      box,
      blips: await cardsOf(visit, page?.items ?? []),
      next: page?.nextCursor ?? null,
      destinations: await destinations(visit),
    };
  },
  render: ({ box, blips, next, destinations }) => (
    <Page
      title="Drop box"
      lead="What has not been filed yet."
      actions={box && <LinkButton href={`/radars/${box.id}`}>Open as a radar</LinkButton>}
    >
      <Composer />
      {blips.length === 0 && (
        <EmptyState title="Nothing to file" icon="inbox">
          Notes, links and mail that name no radar land here.
        </EmptyState>
      )}
      <div class="posts">
        {blips.map((blip) => (
          <BlipPost key={blip.id} blip={blip}>
            <div class="row">
              <MoveToRadar blip={blip} destinations={destinations} hideLabel />
              <ActionButton action={fileBlip} hidden={{ blipId: blip.id, state: "done" }}>
                Done
              </ActionButton>
              <ActionButton
                action={fileBlip}
                hidden={{ blipId: blip.id, state: "dropped" }}
                variant="quiet"
              >
                Dismiss
              </ActionButton>
            </div>
          </BlipPost>
        ))}
      </div>
      <Pager next={next} />
    </Page>
  ),
});
