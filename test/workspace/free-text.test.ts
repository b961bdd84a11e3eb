import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../support/app.ts";
import { editBlip, seedBlip, seedRadar } from "./scene.ts";

async function titlesFound(client, radarId, q) {
  const { blips } = await client.call("read_radar", { radarId, q });
  return blips
    .map(({ title }) => title)
    .sort()
    .join(" ");
}

test("words, phrases, OR and negation find the same on either database", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const blips = {
    A: { body: "The dogs were running to the Café", tags: ["big-plans", "home"] },
    B: { body: "Run, dog! To be or not to be", url: "https://example.com/docs/setup?v=2" },
    C: { body: "Straße in МОСКВА, 東京都に行く 🎉 100%_sure" },
  };
  for (const [title, fields] of Object.entries(blips))
    await seedBlip(ada, radarId, { title, ...fields });
  const cases = {
    "RUNS dog": "A B",
    "dog cafe": "A",
    '"run dogs"': "B",
    "“run dogs”": "B",
    '"dog run"': "",
    '"not to be': "B",
    the: "A",
    "cafe OR setup": "A B",
    "cafe or strasse dog": "A",
    "dog -café": "B",
    "-dog": "C",
    '-"run dog" -москва': "A",
    "cafe OR -dog": "A C",
    "OR dog OR": "A B",
    "example.com/docs": "B",
    "big plans": "A",
    '"plans home"': "",
    東京: "C",
    京東: "",
    "🎉": "C",
    "100%": "C",
    "%": "",
    "do*": "",
    "dog:(&|!'\\": "A B",
    " ": "A B C",
  };
  for (const [q, titles] of Object.entries(cases))
    expect(await titlesFound(ada, radarId, q), q).toBe(titles);
});

test("a phrase is found at the end of the longest body", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const distinct = Array.from({ length: 19_000 }, (_, i) => i.toString(36)).join(" ");
  const unbroken = "z".repeat(5000);
  await seedBlip(ada, radarId, {
    title: "A",
    body: `${"far ".repeat(4000)}${unbroken} ${distinct} far shore`,
  });

  expect(await titlesFound(ada, radarId, '"far shore"')).toBe("A");
  expect(await titlesFound(ada, radarId, '"shore far"')).toBe("");
});

test("the index follows edits and deletions", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const blipId = await seedBlip(ada, radarId, { title: "A", body: "before" });

  await editBlip(ada, blipId, { body: "after" });
  expect(await titlesFound(ada, radarId, "before")).toBe("");
  expect(await titlesFound(ada, radarId, "after")).toBe("A");

  await ada.call("delete_blip", { blipId });
  await seedBlip(ada, radarId, { title: "B" });
  expect(await titlesFound(ada, radarId, "after")).toBe("");
});

test("any text is a query, and any text with a word finds itself", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const unit = fc.oneof(
    fc.constantFrom(...`"'-:*&|!()\\%_ `, " OR ", " NOT "),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );

  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 12 }), async (text) => {
      const body = `${text.replaceAll("\0", "")} word`;
      const id = await seedBlip(ada, radarId, body);
      await titlesFound(ada, radarId, body);
      const q = `"${body.replace(/["“”„]/g, " ")}"`;
      expect((await ada.call("read_radar", { radarId, q })).blips[0].id).toBe(id);
    }),
    { seed: 1, numRuns: 40 },
  );
});
