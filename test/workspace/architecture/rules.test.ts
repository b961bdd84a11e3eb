import { expect } from "vitest";
import { bodiesOn, editBlip, getBlip, seedBlip, seedRadar, UNUSED_ID } from "../scene.ts";
import { idsOf, test } from "./scene.ts";

const NO_MOVE = "(lane_move_refused)";
const LOCKED = "(marker_locked)";
const TYPED = `:amend[x]{adr=${UNUSED_ID} with="y"}`;
const LANES = ["charter", "proposed", "accepted", "rejected", "repealed", "boundary", "contract"];

test("a card in progress arrives as a proposal, not as a page", async ({ ada, system }) => {
  const board = await seedRadar(ada, { template: "kanban" });
  const card = await seedBlip(ada, board, { status: "doing" });

  await editBlip(ada, card, { radarId: system.radarId });

  expect(await system.read()).toMatchObject({
    charter: [],
    adrs: [{ id: card, lane: "proposed" }],
  });
});

test("blips enter only as pages or proposals", async ({ ada, system }) => {
  const { radarId } = system;
  const outsider = await seedBlip(ada, await seedRadar(ada), { state: "done" });
  const closed = [
    ...LANES.slice(2).map((status) => ({ status })),
    { state: "done" },
    { state: "dropped" },
  ];

  for (const wish of closed) {
    await expect(seedBlip(ada, radarId, wish)).rejects.toThrow(NO_MOVE);
    await expect(editBlip(ada, outsider, { radarId, ...wish })).rejects.toThrow(NO_MOVE);
  }
  await expect(editBlip(ada, outsider, { radarId })).rejects.toThrow(
    "charter or proposed, not accepted",
  );
  expect(await bodiesOn(ada, radarId)).toEqual([]);

  await editBlip(ada, outsider, { radarId, status: "charter" });
  await system.call("update_radar", { templateConfig: { defaultStatus: "accepted" } });
  const adr = await seedBlip(ada, radarId);
  expect(await system.read()).toMatchObject({
    charter: [{ id: outsider }],
    adrs: [{ id: adr, lane: "proposed" }],
  });
});

test("update_blip makes the three moves and no other", async ({ ada, system }) => {
  const allowed = { proposed: ["accepted", "rejected"], accepted: ["repealed"] };
  const [a, b] = [await system.boundary("A"), await system.boundary("B")];
  const fixed = {
    charter: await system.page("Text"),
    boundary: a,
    contract: await system.contract("C", a, b),
  };

  for (const from of LANES) {
    const id = fixed[from] ?? (await system.adrIn(from));
    for (const status of [...LANES, null]) {
      if (status === from) {
        expect(await editBlip(ada, id, { status })).toMatchObject({ status });
      } else if (allowed[from]?.includes(status)) {
        expect(await editBlip(ada, await system.adrIn(from), { status })).toMatchObject({ status });
      } else {
        await expect(editBlip(ada, id, { status })).rejects.toThrow(NO_MOVE);
      }
    }
  }
});

test("a state decides an ADR, with every effect of decide_adr", async ({ ada, system }) => {
  const page = await system.page("We use MySQL.");
  const old = await system.adrIn("accepted");
  const next = await system.reword("MySQL", "Postgres", { supersedes: old });

  await expect(editBlip(ada, next, { state: "active" })).rejects.toThrow(NO_MOVE);
  await editBlip(ada, next, { state: "done" });

  expect((await system.read()).adrs).toMatchObject([
    { id: old, lane: "repealed", supersededBy: next },
    { id: next, lane: "accepted", ratifiedAt: expect.any(String) },
  ]);
  expect(await system.text()).toBe("We use Postgres.");
  await expect(editBlip(ada, next, { state: "dropped" })).rejects.toThrow(NO_MOVE);
  await expect(editBlip(ada, page, { state: "done" })).rejects.toThrow(NO_MOVE);
  expect(await editBlip(ada, await system.propose(), { state: "dropped" })).toMatchObject({
    status: "rejected",
  });
});

test("supersedes links a proposal to an accepted ADR, and acts on acceptance", async ({
  ada,
  system,
}) => {
  const [first, second] = [await system.adrIn("accepted"), await system.adrIn("accepted")];
  const draft = await seedBlip(ada, system.radarId, { supersedes: first });

  await expect(seedBlip(ada, system.radarId, { supersedes: draft })).rejects.toThrow(
    "(not_accepted)",
  );
  await expect(system.page("Text", { supersedes: first })).rejects.toThrow("Only a proposed ADR");
  await expect(editBlip(ada, second, { supersedes: first })).rejects.toThrow("Only a proposed ADR");
  await editBlip(ada, draft, { supersedes: second, status: "accepted" });

  expect((await system.read()).adrs.map(({ lane }) => lane)).toEqual([
    "accepted",
    "repealed",
    "accepted",
  ]);
});

test("text around a marker may change, and the marker may not", async ({ ada, system }) => {
  const page = await system.page("MySQL");
  await system.decide(await system.reword("MySQL", "Postgres"), "accept");
  const marker = await system.text("source");
  const tampered = [
    "MySQL",
    marker.replace("Postgres", "Oracle"),
    marker.replace("MySQL", "DB2"),
    `${marker} ${marker}`,
    `${marker} ${TYPED}`,
    `${marker}{adr=${UNUSED_ID} with=""}`,
    `\`${marker}\``,
    `~~~\n${marker}\n~~~`,
  ];

  for (const body of tampered) await expect(editBlip(ada, page, { body })).rejects.toThrow(LOCKED);
  await editBlip(ada, page, { body: `Now ${marker}, as in \`${TYPED}\`.` });

  expect(await system.text()).toBe(`Now Postgres, as in \`${TYPED}\`.`);
});

test("nothing else brings a marker onto the radar", async ({ ada, system }) => {
  const { radarId } = system;
  const outsider = await seedBlip(ada, await seedRadar(ada), TYPED);

  await expect(system.page(TYPED)).rejects.toThrow(LOCKED);
  await expect(seedBlip(ada, radarId, TYPED)).rejects.toThrow(LOCKED);
  await expect(system.propose({ rationale: TYPED })).rejects.toThrow(LOCKED);
  await expect(system.boundary("API", { body: TYPED })).rejects.toThrow(LOCKED);
  await expect(editBlip(ada, outsider, { radarId })).rejects.toThrow(LOCKED);

  expect(await bodiesOn(ada, radarId)).toEqual([]);
});

test("update_blip keeps the titles of boundaries apart", async ({ ada, system }) => {
  await system.boundary("API");
  const id = await system.boundary("Web", { body: "The browser app" });

  await expect(editBlip(ada, id, { title: "api" })).rejects.toThrow("(title_taken)");
  await expect(editBlip(ada, id, { title: "" })).rejects.toThrow("(title_needed)");
  await editBlip(ada, id, { title: "Site" });

  expect(await system.boundary("site")).toBe(id);
});

test("what others depend on is neither deleted nor moved", async ({ ada, system }) => {
  const elsewhere = await seedRadar(ada);
  const [a, b, amended] = [
    await system.boundary("A"),
    await system.boundary("B"),
    await system.boundary("C"),
  ];
  const contract = await system.contract("AB", a, b);
  const page = await system.page("MySQL");
  const marking = await system.reword("MySQL", "Postgres");
  await system.decide(marking, "reject");
  const amending = await system.propose({ amends: [amended, contract] });
  const reasons = [
    [page, "it holds an amendment marker of ADR-0001"],
    [marking, "markers in the charter name it"],
    [amending, "it amends a boundary or contract"],
    [amended, "ADR-0002 amends it"],
    [contract, "ADR-0002 amends it"],
    [b, 'it is a side of the contract "AB"'],
  ];

  for (const [blipId, reason] of reasons) {
    await expect(ada.call("delete_blip", { blipId })).rejects.toThrow(
      `cannot be deleted, because ${reason}`,
    );
    await expect(editBlip(ada, blipId, { radarId: elsewhere })).rejects.toThrow(
      /cannot be moved.*\(still_needed\)/,
    );
  }

  await system.call("delete_radar", { confirmName: "Notes" });
  await expect(getBlip(ada, page)).rejects.toThrow("Not found");
});

test("the rest can be deleted, and pages and ADRs moved", async ({ ada, system, other }) => {
  const { radarId } = other;
  const [a, b] = [await system.boundary("A"), await system.boundary("B")];
  const contract = await system.contract("AB", a, b);
  const [page, adr] = [await system.page("Text"), await system.adrIn("accepted")];
  await other.propose();

  await expect(editBlip(ada, contract, { radarId })).rejects.toThrow(
    "A contract cannot be moved off its radar",
  );
  for (const blipId of [contract, a, await system.propose(), await system.page("More")]) {
    await ada.call("delete_blip", { blipId });
  }
  await expect(editBlip(ada, b, { radarId })).rejects.toThrow(
    "A boundary cannot be moved off its radar",
  );
  await expect(editBlip(ada, adr, { radarId })).rejects.toThrow(NO_MOVE);
  await editBlip(ada, adr, { radarId, status: "proposed" });
  await editBlip(ada, page, { radarId });

  expect(await system.read()).toMatchObject({
    charter: [],
    adrs: [],
    boundaries: [{ id: b }],
    contracts: [],
  });
  expect(await other.adr(adr)).toMatchObject({ label: `ADR-${adr.slice(0, 8)}`, ratifiedAt: null });
});

test("a radar keeps the template while it has boundaries or markers", async ({
  ada,
  system,
  other,
}) => {
  const leave = (radar) => radar.call("update_radar", { template: "decisions" });
  const blipId = await system.boundary("API");
  await system.page("Text");
  await system.adrIn("accepted");
  await other.page("MySQL");
  await other.reword("MySQL", "Postgres");

  for (const radar of [system, other]) {
    await expect(leave(radar)).rejects.toThrow(/keeps the architecture template.*\(still_needed\)/);
    await radar.call("update_radar", { template: "architecture", name: "Renamed" });
  }
  await ada.call("delete_blip", { blipId });

  expect(await leave(system)).toMatchObject({ template: "decisions" });
});

test("blips from an earlier template can be filed, and typed markers removed", async ({ ada }) => {
  const lanes = ["todo", "boundary"].map((id) => ({ id, label: id, state: "active" }));
  const radarId = await seedRadar(ada, { template: "kanban", templateConfig: { lanes } });
  const page = await seedBlip(ada, radarId, TYPED);
  const card = await seedBlip(ada, radarId, { status: "boundary" });
  await ada.call("update_radar", { radarId, template: "architecture" });

  await expect(editBlip(ada, page, { status: "accepted" })).rejects.toThrow(NO_MOVE);
  await editBlip(ada, page, { status: "charter" });
  await editBlip(ada, page, { body: "Clean" });
  await editBlip(ada, card, { status: "proposed" });

  const { charter, adrs, boundaries } = await ada.call("read_architecture", { radarId });
  expect([charter, adrs, boundaries].map(idsOf)).toEqual([[page], [card], []]);
});
