import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange, PIN_LIMIT } from "../../src/discovery/memory/rules.ts";
import { DAY } from "../../src/platform/clock.ts";
import { namesIn } from "../support/radar.ts";

const name = fc.constantFrom(..."abcdefghijkl");
const change = fc.oneof(
  { weight: 6, arbitrary: fc.record({ action: fc.constant("use"), names: fc.tuple(name) }) },
  {
    weight: 3,
    arbitrary: fc.record({
      action: fc.constantFrom("pin", "pin", "unpin", "remove"),
      names: fc.array(name, { minLength: 1, maxLength: 4 }),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ action: fc.constant("clear"), includePinned: fc.boolean() }),
  },
);
const history = fc.array(fc.tuple(change, fc.nat(20 * DAY)), { maxLength: 80, size: "max" });
const pinsOf = (memory) => namesIn(memory.filter((tool) => tool.pinned));

test("no history overfills memory, loses a pin or a newcomer, or reorders what stays", () => {
  const property = fc.property(fc.integer({ min: 6, max: 9 }), history, (size, steps) => {
    let before = [];
    let now = 0;
    for (const [step, wait] of steps) {
      now += wait;
      const pinsWanted = new Set([...pinsOf(before), ...(step.names ?? [])]);
      if (step.action === "pin" && pinsWanted.size > PIN_LIMIT) {
        expect(() => applyChange(before, step, { size, now })).toThrow("At most 5");
        continue;
      }
      const after = applyChange(before, step, { size, now });
      const stayed = namesIn(before).filter((each) => namesIn(after).includes(each));

      expect(after.length).toBeLessThanOrEqual(size);
      expect(new Set(namesIn(after)).size).toBe(after.length);
      expect(namesIn(after).slice(0, stayed.length)).toEqual(stayed);
      if (step.action === "pin") expect(new Set(pinsOf(after))).toEqual(pinsWanted);
      if (step.action === "use") {
        expect(namesIn(after)).toContain(step.names[0]);
        expect(pinsOf(after)).toEqual(pinsOf(before));
      }
      before = after;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
