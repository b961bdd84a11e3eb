import type { VNode } from "preact";
import { head } from "../../platform/text.ts";
import { cardsOf } from "../../workspace/reading/cards.ts";
import { searchPage } from "../../workspace/search/page.ts";
import { QUERY_LENGTH } from "../../workspace/search/syntax.ts";
import { asked, Card, definePage, EmptyState, Notice, Page } from "../kit/index.ts";
import { forPeople } from "../kit/submit.ts";
import { BlipRow } from "./blips/card.tsx";
import { searchPath } from "./blips/paths.ts";
import { Pager, paging } from "./shared/paging.tsx";
import { SearchBox } from "./shared/parts.tsx";

const EXAMPLES = {
  '"on sale" -boots': "A phrase, without a word",
  "tag:idea -is:done": "By tag and state",
  "kind:link after:7d": "Links of the last week",
  "is:pinned is:live": "Pinned, and not aged out",
};

export const searchBlipsPage = definePage({
  path: "/search",
  access: "person",
  async load(visit) {
    const query = asked(visit, "q");
    if (!query) return undefined;
    const found = await searchPage(visit, { query: head(query, QUERY_LENGTH), ...paging(visit) });
    const ids = found.blips.map(({ id }) => id);
    return { ...found, blips: await cardsOf(visit, ids) };
  },
  render: (found) => (
    <Page title="Search" lead="Every blip that you can read, archived ones too.">
      <SearchBox label="Words and filters" maxLength={QUERY_LENGTH} />
      {found?.search.problems.map(({ raw, message }) => (
        <Notice key={raw} tone="warning">
          <p>
            <code>{raw}</code> {forPeople({ message })}
          </p>
        </Notice>
      ))}
      {found?.blips.length ? (
        <div class="rows">
          {found.blips.map((blip) => (
            <BlipRow key={blip.id} blip={blip} withRadar />
          ))}
        </div>
      ) : (
        <>
          {found?.search.problems.length === 0 && (
            <EmptyState title="No blip matches" icon="search" />
          )}
          <Examples />
        </>
      )}
      <Pager next={found?.nextCursor ?? null} />
    </Page>
  ),
});

function Examples(): VNode {
  return (
    <Card title="Examples">
      <dl class="pairs">
        {Object.entries(EXAMPLES).map(([query, meaning]) => (
          <>
            <dt>
              <a class="mono" href={searchPath(query)}>
                {query}
              </a>
            </dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
    </Card>
  );
}
