import type { VNode } from "preact";
import { z } from "zod";
import { groupBy } from "../../../platform/lists.ts";
import { byName, counted } from "../../../platform/text.ts";
import { radarName, smartFilter, template } from "../../../workspace/radars/fields.ts";
import { createRadar, createSmartRadar } from "../../../workspace/radars/service.ts";
import { TEMPLATES } from "../../../workspace/radars/templates.ts";
import { type ListedRadar, radarsWithCounts } from "../../../workspace/reading/lists.ts";
import {
  Button,
  Disclosure,
  defineAction,
  definePage,
  EmptyState,
  Field,
  Form,
  field,
  Page,
  Select,
  Time,
} from "../../kit/index.ts";
import { addBlip, COMPOSER_BODY_LIMIT, Composer } from "../blips/composer.tsx";
import { Emblem } from "../shared/looks.tsx";
import { NewThing } from "../shared/parts.tsx";
import { Tile } from "../shared/tiles.tsx";
import { wordList } from "../shared/words.ts";
import { RadarBadges } from "./frame.tsx";

export const TEMPLATE_OPTIONS = Object.entries(TEMPLATES).map(([value, { label }]) => ({
  value,
  label,
}));

const create = defineAction({
  name: "create",
  input: z.object({
    name: radarName,
    template,
    tags: field.optional(wordList.pipe(smartFilter.shape.tags)),
  }),
  async run(visit, { tags, ...input }) {
    const radar = await (tags
      ? createSmartRadar(visit, { ...input, filter: { tags, match: "any" } })
      : createRadar(visit, input));
    return { redirect: `/radars/${radar.id}` };
  },
});

export const radarsPage = definePage({
  path: "/radars",
  access: "person",
  bodyLimit: COMPOSER_BODY_LIMIT,
  actions: [create, addBlip],
  load: (visit) => radarsWithCounts(visit, () => true),
  render(radars) {
    const archived = radars.filter((radar) => radar.archived);
    const byTopic = groupBy(
      radars.filter((radar) => !radar.archived),
      ({ topic }) => topic,
    );
    const loose = byTopic.get(undefined) ?? [];
    const topics = byName([...byTopic.keys()].filter((topic) => topic !== undefined));
    return (
      <Page
        title="Radars"
        lead="The lists and boards that you and your agents keep."
        actions={<NewRadar />}
      >
        <Composer />
        {byTopic.size === 0 && (
          <EmptyState title="No radars yet">Make one here, or ask a connected agent to.</EmptyState>
        )}
        <RadarTiles radars={loose.toSorted((a, b) => Number(b.isDropBox) - Number(a.isDropBox))} />
        {topics.map((topic) => (
          <section key={topic.id} class="group">
            <h2>
              <a href={`/topics/${topic.id}`}>{topic.name}</a>
            </h2>
            <RadarTiles radars={byTopic.get(topic) ?? []} />
          </section>
        ))}
        {archived.length > 0 && (
          <Disclosure summary={counted(archived.length, "archived radar")}>
            <RadarTiles radars={archived} />
          </Disclosure>
        )}
      </Page>
    );
  },
});

function NewRadar(): VNode {
  return (
    <NewThing title="New radar">
      <Form action={create}>
        <Field name="name" label="Name" maxLength={120} required />
        <Select name="template" label="Template" options={TEMPLATE_OPTIONS} />
        <Field
          name="tags"
          label="Gather these tags"
          hint="Optional. With tags it is a smart radar, which shows the blips of other radars."
        />
        <Button>Create</Button>
      </Form>
    </NewThing>
  );
}

export function RadarTiles({ radars }: { radars: ListedRadar[] }): VNode | null {
  if (radars.length === 0) return null;
  return (
    <div class="tiles">
      {radars.map((radar) => (
        <Tile
          key={radar.id}
          href={`/radars/${radar.id}`}
          title={radar.name}
          text={radar.tagline}
          emblem={<Emblem of={radar} />}
        >
          <RadarBadges radar={radar} />
          {!radar.filter && <span>{counted(radar.blipCount, "blip")}</span>}
          {radar.lastBlipAt !== null && <Time at={radar.lastBlipAt} />}
        </Tile>
      ))}
    </div>
  );
}
