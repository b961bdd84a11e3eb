import { expect } from "vitest";
import {
  editBlip,
  getBlip,
  grant,
  NO_BLIP,
  NO_RADAR,
  READ_ONLY,
  seedBlip,
  seedRadar,
} from "../scene.ts";
import { idsOf, NOT_HERE, test } from "./scene.ts";

test("a proposal is a numbered blip in the proposed lane", async ({ ada, system, other }) => {
  await other.propose();
  await system.propose();

  const result = await system.call("propose_adr", {
    title: "adr-77: Use queues",
    rationale: "Load",
  });

  const { id } = result.adr;
  expect(result).toEqual({
    adr: {
      id,
      label: "ADR-0002",
      title: "Use queues",
      lane: "proposed",
      ratifiedAt: null,
      supersedes: null,
      supersededBy: null,
      anchors: [],
      amends: [],
    },
    anchors: [],
  });
  expect(await getBlip(ada, id)).toMatchObject({
    title: "ADR-0002: Use queues",
    body: "Load",
    status: "proposed",
    state: "inbox",
  });
});

test("numbers survive a new title, and follow those typed into one", async ({ ada, system }) => {
  const { radarId } = system;
  await editBlip(ada, await system.propose(), { title: "Renamed" });
  const plain = await seedBlip(ada, radarId, { title: "Plain" });
  const copy = await seedBlip(ada, radarId, { title: "ADR-0001: Copy" });
  await seedBlip(ada, radarId, { title: "ADR-9999: Imported" });
  await system.propose();

  expect((await system.read()).adrs.map(({ label, title }) => [label, title])).toEqual([
    ["ADR-0001", "Renamed"],
    [`ADR-${plain.slice(0, 8)}`, "Plain"],
    [`ADR-${copy.slice(0, 8)}`, "Copy"],
    ["ADR-9999", "Imported"],
    ["ADR-10000", "Change"],
  ]);
});

test("concurrent proposals get different numbers and keep every marker", async ({
  start,
  ada,
  system,
}) => {
  const words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];
  await system.page(words.join(" "));
  const clients = [ada, await (await start()).connect(ada)];

  const results = await Promise.all(
    words.map((quote, i) =>
      clients[i % 2].call("propose_adr", {
        radarId: system.radarId,
        title: quote,
        rationale: "Why",
        anchors: [{ quote, with: `${i}` }],
      }),
    ),
  );
  await Promise.all(results.map(({ adr }) => system.decide(adr.id, "accept")));

  expect(results.map(({ adr }) => adr.label).sort()).toEqual(
    words.map((_, i) => `ADR-000${i + 1}`),
  );
  expect(await system.text()).toBe("0 1 2 3 4 5 6 7");
});

test.for([
  ["proposed", "accept", "accepted", "done"],
  ["proposed", "reject", "rejected", "dropped"],
  ["accepted", "repeal", "repealed", "done"],
])(
  "a %s ADR takes the decision to %s, once",
  async ([from, decision, lane, state], { ada, system }) => {
    const id = await system.adrIn(from);

    const first = await system.decide(id, decision);

    expect(first).toMatchObject({ adr: { id, lane }, filed: [] });
    expect(first.adr.ratifiedAt === null).toBe(lane === "rejected");
    expect(await system.decide(id, decision)).toEqual(first);
    expect(await getBlip(ada, id)).toMatchObject({ status: lane, state });
  },
);

test("no other decision is allowed", async ({ system }) => {
  const refused = {
    proposed: ["repeal"],
    accepted: ["reject"],
    rejected: ["accept", "repeal"],
    repealed: ["accept", "reject"],
  };
  for (const [lane, decisions] of Object.entries(refused)) {
    const id = await system.adrIn(lane);
    for (const decision of decisions) {
      await expect(system.decide(id, decision)).rejects.toThrow(
        /^Nothing moves from .*\(lane_move_refused\)\.$/,
      );
    }
    expect(await system.adr(id)).toMatchObject({ lane });
  }
  for (const id of [await system.page("Text"), await system.boundary("API")]) {
    await expect(system.decide(id, "accept")).rejects.toThrow("(not_an_adr)");
  }
});

test("accepting a successor repeals its predecessor for good", async ({ system }) => {
  const old = await system.adrIn("accepted");
  const { ratifiedAt } = await system.adr(old);
  const next = await system.propose({ supersedes: old });
  const rival = await system.propose({ supersedes: old });
  expect(await system.adr(old)).toMatchObject({ lane: "accepted", supersededBy: null });

  expect(await system.decide(next, "accept")).toMatchObject({
    adr: { supersedes: old },
    filed: [old],
  });
  expect(await system.decide(rival, "accept")).toMatchObject({ filed: [] });
  await system.decide(next, "repeal");

  expect(await system.adr(old)).toMatchObject({ lane: "repealed", supersededBy: next, ratifiedAt });
});

test("only an accepted ADR on the radar can be superseded", async ({ system, other }) => {
  const unfit = [await system.page("Text"), await system.propose(), await system.adrIn("repealed")];
  for (const supersedes of unfit) {
    await expect(system.propose({ supersedes })).rejects.toThrow("(not_accepted)");
  }
  await expect(system.propose({ supersedes: await other.adrIn("accepted") })).rejects.toThrow(
    "Not found",
  );
});

test("amends takes this radar's boundaries and contracts", async ({ system, other }) => {
  const [api, web] = [await system.boundary("API"), await system.boundary("Web")];
  const rest = await system.contract("REST", web, api);

  const id = await system.propose({ amends: [rest, api, rest] });

  expect(await system.adr(id)).toMatchObject({ amends: [rest, api] });
  await expect(system.propose({ amends: [api, id] })).rejects.toThrow("(not_an_element)");
  await expect(other.propose({ amends: [api] })).rejects.toThrow(NOT_HERE);
  expect(await system.read()).toMatchObject({
    adrs: [{ id }],
    boundaries: [{ amendedBy: [id] }, { amendedBy: [] }],
    contracts: [{ amendedBy: [id] }],
  });
});

test("ADRs come in order of acceptance, then proposed, then rejected", async ({ system }) => {
  const rejected = await system.adrIn("rejected");
  const proposed = await system.propose();
  const late = await system.propose();
  const repealed = await system.adrIn("repealed");
  await system.decide(late, "accept");

  expect(idsOf((await system.read()).adrs)).toEqual([repealed, late, proposed, rejected]);
});

test("every tool checks access, role, scope and template", async ({ app, ada, bob, system }) => {
  const [a, b] = [await system.boundary("A"), await system.boundary("B")];
  const callsOn = (radarId, id) => [
    ["read_architecture", { radarId }, NO_RADAR],
    ["trace", { id }, NO_BLIP],
    ["decide_adr", { adrId: id, decision: "accept" }, NO_BLIP],
    ["propose_adr", { radarId, title: "T", rationale: "R" }, NO_RADAR],
    ["upsert_boundary", { radarId, title: "T" }, NO_RADAR],
    ["upsert_contract", { radarId, title: "T", a, b }, NO_RADAR],
  ];
  const calls = callsOn(system.radarId, await system.propose());
  for (const [name, args, hidden] of calls)
    await expect(bob.call(name, args)).rejects.toThrow(hidden);

  await grant(app, system.radarId, bob, "viewer");
  const reader = await app.connect(ada, { scope: "radars:read" });
  for (const [name, args] of calls.slice(0, 2)) {
    expect(await bob.call(name, args)).toEqual(await reader.call(name, args));
  }
  for (const [name, args] of calls.slice(2)) {
    await expect(bob.call(name, args)).rejects.toThrow(READ_ONLY);
    await expect(reader.call(name, args)).rejects.toThrow("not granted radars:write");
  }

  const log = await seedRadar(ada, { template: "decisions" });
  for (const [name, args] of callsOn(log, await seedBlip(ada, log))) {
    await expect(ada.call(name, args)).rejects.toThrow("(not_architecture)");
  }
});
