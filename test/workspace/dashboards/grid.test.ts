import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../support/app.ts";
import { seedRadar } from "../scene.ts";
import { queryWidget, seedDashboard } from "./scene.ts";

const within = (min, max) => fc.noBias(fc.integer({ min, max }));
const box = { x: within(0, 9), y: within(0, 30), w: within(2, 7), h: within(2, 9) };
const step = fc.record({
  op: fc.constantFrom("append", "append", "add", "move", "remove"),
  isCount: fc.boolean(),
  which: fc.nat(),
  ...box,
});

function cellsOf({ x, y, w, h }) {
  return Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 100 + x + (i % w));
}

function isLegal(layout) {
  const cells = layout.flatMap(cellsOf);
  const isBigEnough = ({ config, w, h }) => config.display === "count" || (w >= 3 && h >= 4);
  return (
    new Set(cells).size === cells.length &&
    cells.every((cell) => cell % 100 < 12) &&
    layout.every(isBigEnough)
  );
}

function firstFree(layout, size) {
  const taken = new Set(layout.flatMap(cellsOf));
  for (let i = 0; ; i++) {
    const spot = { x: i % 12, y: Math.floor(i / 12) };
    if (cellsOf({ ...spot, ...size }).every((cell) => cell % 100 < 12 && !taken.has(cell)))
      return spot;
  }
}

/** The arguments for a step, and the layout that it asks for. */
function plan(layout, radarId, { op, isCount, which, x, y, w, h }) {
  const widget = {
    ...(isCount ? queryWidget({ display: "count" }) : { radarId, config: {} }),
    w,
    h,
  };
  const target = layout[which % layout.length];
  if (op === "append" || !target) {
    return [{ append: [widget] }, [...layout, { ...widget, ...firstFree(layout, { w, h }) }]];
  }
  if (op === "add")
    return [{ operations: [{ op, widget, x, y }] }, [...layout, { ...widget, x, y }]];
  const { id } = target;
  if (op === "remove")
    return [{ operations: [{ op, id }] }, layout.filter((each) => each !== target)];
  const moved = layout.map((each) => (each === target ? { ...each, x, y, w, h } : each));
  return [{ operations: [{ op, id, x, y, w, h }] }, moved];
}

test("a change is saved exactly when its layout is legal, cell by cell", async ({ ada }) => {
  const radarId = await seedRadar(ada);
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 8, maxLength: 12 }),
    async (steps) => {
      const { update, stored } = await seedDashboard(ada);
      let dashboard = await stored();
      for (const next of steps) {
        const [changes, wanted] = plan(dashboard.widgets, radarId, next);
        if (!isLegal(wanted)) {
          await expect(update(changes)).rejects.toThrow(/overlaps|at least|off the grid/);
          continue;
        }
        const revision = dashboard.revision + 1;
        dashboard = await update(changes);
        expect(dashboard).toMatchObject({ revision, widgets: wanted });
      }
      expect(await stored()).toEqual(dashboard);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 20 });
});
