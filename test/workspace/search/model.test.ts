import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../support/app.ts";
import { seedBlip } from "../scene.ts";
import { anySearch, isShownBy, modelSearch, seedWorld, spell } from "./world.ts";

const idsOf = (blips) => blips.map(({ id }) => id);
const someRadar = fc.constantFrom(undefined, undefined, undefined, "beta", "gamma", "smart");
const sometimes = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });

test("the pages of any search hold what a naive model finds, in its order", async ({
  app,
  ada,
  bob,
}) => {
  const world = await seedWorld(app, ada, bob);
  const limit = fc.integer({ min: 5, max: 60 });
  const property = fc.asyncProperty(
    anySearch,
    someRadar,
    someRadar,
    limit,
    async (search, only, prefer, limit) => {
      const matches = modelSearch(world, search).filter((blip) => !only || isShownBy(only, blip));
      const preferred = matches.filter((blip) => isShownBy(prefer, blip));
      const args = {
        query: spell(search),
        radarId: world.ids[only],
        preferRadarId: world.ids[prefer],
        limit,
      };

      const blips = await ada.callAllPages("search_blips", args, "blips");
      expect(idsOf(blips)).toEqual(idsOf([...new Set([...preferred, ...matches])]));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test("tag, state and kind act as further filters, and status names a lane", async ({
  app,
  ada,
  bob,
}) => {
  const world = await seedWorld(app, ada, bob);
  const extras = fc.record({
    tag: sometimes("red"),
    state: sometimes("done", "inbox"),
    kind: sometimes("task"),
    status: sometimes("done", "unread"),
  });
  const property = fc.asyncProperty(anySearch, extras, async (search, { status, ...given }) => {
    const added = Object.entries(given).flatMap(([row, value]) =>
      value ? [{ row, values: [value] }] : [],
    );
    const matches = modelSearch(world, { ...search, filters: [...search.filters, ...added] });

    const { blips } = await ada.call("search_blips", {
      query: spell(search),
      status,
      ...given,
      limit: 200,
    });
    expect(idsOf(blips)).toEqual(
      idsOf(matches.filter((blip) => !status || blip.status === status)),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test("blips that arrive between pages make none repeat or go missing", async ({
  app,
  ada,
  bob,
}) => {
  const world = await seedWorld(app, ada, bob, 40);
  const known = new Set(idsOf(world.blips));
  const property = fc.asyncProperty(anySearch, fc.boolean(), async (search, pinned) => {
    const seen = [];
    let cursor: string | undefined;
    do {
      const page = await ada.call("search_blips", { query: spell(search), limit: 7, cursor });
      seen.push(...idsOf(page.blips));
      cursor = page.nextCursor;
      await seedBlip(ada, world.ids.beta, { title: "oak", body: "elm #red", pinned });
    } while (cursor);

    expect(new Set(seen).size).toBe(seen.length);
    expect(seen.filter((id) => known.has(id))).toEqual(idsOf(modelSearch(world, search)));
  });
  await fc.assert(property, { seed: 6, numRuns: 12 });
});
