import { expect } from "vitest";
import { getBlip } from "../scene.ts";
import { idsOf, NOT_HERE, test } from "./scene.ts";

test("a boundary is found by title or id, and keeps what is omitted", async ({ ada, system }) => {
  const first = await system.call("upsert_boundary", { title: "Zahlungs-Übersicht" });
  const { id } = first.boundary;
  expect(first).toEqual({
    boundary: {
      id,
      title: "Zahlungs-Übersicht",
      external: false,
      owns: [],
      amendedBy: [],
      updatedAt: expect.any(String),
    },
    created: true,
  });

  await system.boundary("zahlungs-übersicht", {
    owns: ["a", "b"],
    external: true,
    body: "# Notes",
  });
  const renamed = await system.call("upsert_boundary", { id, title: "Billing" });

  expect(renamed).toMatchObject({
    boundary: { id, title: "Billing", external: true, owns: ["a", "b"] },
    created: false,
  });
  expect((await system.read()).boundaries).toEqual([renamed.boundary]);
  expect(await getBlip(ada, id)).toMatchObject({
    body: "# Notes",
    status: "boundary",
    state: "active",
  });
  await system.boundary("Billing", { owns: ["c"], external: false });
  expect((await system.read()).boundaries).toMatchObject([{ owns: ["c"], external: false }]);
});

test("concurrent upserts of one title make one boundary", async ({ system }) => {
  const ids = await Promise.all(
    ["API", "api", "Api", "API"].map((title) => system.boundary(title)),
  );

  expect(new Set(ids).size).toBe(1);
});

test("a boundary's refusals", async ({ system, other }) => {
  const api = await system.boundary("API");
  const bank = await system.boundary("Bank", { external: true });
  const contract = await system.contract("Payments", api, bank);

  await expect(system.boundary("X", { id: contract })).rejects.toThrow("(not_a_boundary)");
  await expect(system.boundary("bank", { id: api })).rejects.toThrow(
    '"Bank": choose another title (title_taken)',
  );
  await expect(system.boundary("API", { external: true })).rejects.toThrow(
    /"Payments".*\(outside_seam\)/,
  );
  await expect(other.boundary("X", { id: api })).rejects.toThrow(NOT_HERE);
  expect((await system.read()).boundaries).toMatchObject([
    { title: "API", external: false },
    { title: "Bank" },
  ]);
});

test("a contract's sides are replaced, and its version and body kept", async ({ ada, system }) => {
  const [a, b] = [await system.boundary("Web"), await system.boundary("API")];
  const first = await system.call("upsert_contract", { title: "API", a, b });
  const { id } = first.contract;
  expect(first).toEqual({
    contract: {
      id,
      title: "API",
      version: null,
      a,
      b,
      amendedBy: [],
      updatedAt: expect.any(String),
    },
    created: true,
  });

  await system.contract("api", a, b, { version: "2", body: "JSON" });
  const turned = await system.call("upsert_contract", { id, title: "REST", a: b, b: a });
  const second = await system.contract("Events", a, b);

  expect(turned).toMatchObject({
    contract: { id, title: "REST", version: "2", a: b, b: a },
    created: false,
  });
  expect((await system.read()).contracts).toMatchObject([turned.contract, { id: second }]);
  expect(await getBlip(ada, id)).toMatchObject({ body: "JSON", status: "contract" });
});

test("a contract's refusals", async ({ system, other }) => {
  const api = await system.boundary("API");
  const bank = await system.boundary("Bank", { external: true });
  const mail = await system.boundary("Mail", { external: true });
  const id = await system.contract("Payments", api, bank);
  await system.contract("SMTP", api, mail);

  await expect(system.contract("X", api, api)).rejects.toThrow("(same_boundary)");
  await expect(system.contract("X", bank, mail)).rejects.toThrow("(outside_seam)");
  await expect(system.contract("X", api, id)).rejects.toThrow("(not_a_boundary)");
  await expect(system.contract("X", api, bank, { id: api })).rejects.toThrow("(not_an_element)");
  await expect(system.contract("smtp", api, bank, { id })).rejects.toThrow("(title_taken)");
  await expect(system.contract("X", api, await other.boundary("Far"))).rejects.toThrow(NOT_HERE);
});

test("the charter can be narrowed to some pages, or to its headings", async ({ system }) => {
  const first = await system.page(
    "# One\r\n#tag\r\n```sh\r\n# comment\r\n```\r\n## Old `name`\r\n",
  );
  const second = await system.page("Two");
  const adr = await system.reword("Old", "New");
  await system.decide(adr, "accept");

  expect(await system.read({ pages: [second, adr] })).toMatchObject({
    radar: { id: system.radarId, name: "Notes" },
    charter: [{ id: second, title: null, markdown: "Two" }],
    adrs: [{ id: adr }],
  });
  expect((await system.read({ pages: [] })).charter).toEqual([]);
  expect((await system.read({ outline: true })).charter).toEqual([
    {
      id: first,
      title: "One",
      updatedAt: expect.any(String),
      headings: ["# One", "## New `name`"],
    },
    { id: second, title: null, updatedAt: expect.any(String), headings: [] },
  ]);
});

async function seedChain(system) {
  const web = await system.boundary("Web", { owns: ["ui/"] });
  const api = await system.boundary("API");
  const bank = await system.boundary("Bank", { external: true });
  const rest = await system.contract("REST", web, api, { version: "2" });
  const payments = await system.contract("Payments", api, bank);
  return { web, api, bank, rest, payments };
}

test("one boundary is read with its neighbours", async ({ system, other }) => {
  const { web, api, bank, rest, payments } = await seedChain(system);
  const page = await system.page("Text");
  const near = [await system.propose({ amends: [api] }), await system.propose({ amends: [rest] })];
  await system.propose({ amends: [bank, payments] });

  const { charter, adrs, boundaries, contracts } = await system.read({ boundary: web });

  expect([charter, adrs, boundaries, contracts].map(idsOf)).toEqual([[], near, [web, api], [rest]]);
  for (const more of [{ outline: true }, { pages: [page] }]) {
    expect(idsOf((await system.read({ boundary: web, ...more })).charter)).toEqual([page]);
  }
  await expect(system.read({ boundary: rest })).rejects.toThrow("(not_a_boundary)");
  await expect(other.read({ boundary: web })).rejects.toThrow(NOT_HERE);
});

test("trace follows a boundary, a contract and an ADR", async ({ ada, system }) => {
  const { web, api, bank, rest, payments } = await seedChain(system);
  const pageId = await system.page("Calls are synchronous.");
  const old = await system.adrIn("accepted");
  const anchor = { pageId, quote: "synchronous", with: "queued" };
  const adr = await system.propose({ anchors: [anchor], amends: [api, rest], supersedes: old });
  await system.decide(adr, "accept");
  const trace = (id) => ada.call("trace", { id });
  const ref = { id: adr, label: "ADR-0002", lane: "accepted" };
  const end = (id, title, external = false) => ({ id, title, external });

  expect(await trace(api)).toEqual({
    kind: "boundary",
    ...end(api, "API"),
    owns: [],
    seams: [
      {
        contract: { id: rest, title: "REST" },
        version: "2",
        side: "b",
        counterparty: end(web, "Web"),
      },
      {
        contract: { id: payments, title: "Payments" },
        version: null,
        side: "a",
        counterparty: end(bank, "Bank", true),
      },
    ],
    amendedBy: [ref],
  });
  expect(await trace(rest)).toEqual({
    kind: "contract",
    id: rest,
    title: "REST",
    version: "2",
    a: end(web, "Web"),
    b: end(api, "API"),
    amendedBy: [ref],
  });
  expect(await trace(adr)).toEqual({
    kind: "adr",
    ...ref,
    anchors: [anchor],
    amends: [
      { id: api, title: "API", kind: "boundary" },
      { id: rest, title: "REST", kind: "contract" },
    ],
    supersedes: { id: old, label: "ADR-0001", lane: "repealed" },
    supersededBy: null,
  });
  expect(await trace(old)).toMatchObject({ supersedes: null, supersededBy: ref });
  await expect(trace(pageId)).rejects.toThrow("(not_traceable)");
});
