import { test as base } from "../../support/app.ts";
import { seedBlip, seedRadar } from "../scene.ts";

/** An architecture radar, with each tool's `radarId` filled in. Most methods give the new id. */
class Architecture {
  constructor(client, radarId) {
    this.client = client;
    this.radarId = radarId;
  }

  call(name, args = {}) {
    return this.client.call(name, { radarId: this.radarId, ...args });
  }

  read(args) {
    return this.call("read_architecture", args);
  }

  /** The first page. */
  async text(view) {
    return (await this.read({ view })).charter[0].markdown;
  }

  page(body, fields = {}) {
    return seedBlip(this.client, this.radarId, { body, status: "charter", ...fields });
  }

  async propose(args = {}) {
    const { adr } = await this.call("propose_adr", { title: "Change", rationale: "Why", ...args });
    return adr.id;
  }

  reword(quote, text, { supersedes, ...choice } = {}) {
    return this.propose({ anchors: [{ quote, with: text, ...choice }], supersedes });
  }

  decide(adrId, decision) {
    return this.client.call("decide_adr", { adrId, decision });
  }

  /** A new ADR, taken to this lane. */
  async adrIn(lane) {
    const steps = { accepted: ["accept"], rejected: ["reject"], repealed: ["accept", "repeal"] };
    const id = await this.propose();
    for (const decision of steps[lane] ?? []) await this.decide(id, decision);
    return id;
  }

  async adr(id) {
    return (await this.read()).adrs.find((adr) => adr.id === id);
  }

  async boundary(title, args = {}) {
    return (await this.call("upsert_boundary", { title, ...args })).boundary.id;
  }

  async contract(title, a, b, args = {}) {
    return (await this.call("upsert_contract", { title, a, b, ...args })).contract.id;
  }
}

export async function seedArchitecture(client) {
  return new Architecture(client, await seedRadar(client, { template: "architecture" }));
}

export const idsOf = (items) => items.map(({ id }) => id);

export const NOT_HERE =
  "Not found: no such blip on this radar (read_architecture gives valid ids).";

/** `system` and `other` are two of ada's architecture radars. */
export const test = base.extend({
  system: async ({ ada }, use) => use(await seedArchitecture(ada)),
  other: async ({ ada }, use) => use(await seedArchitecture(ada)),
});
