import fc from "fast-check";
import { SECOND } from "../../../src/platform/clock.ts";
import { messageOf } from "../../../src/platform/errors.ts";
import { shorten } from "../../../src/platform/text.ts";
import { emptyInstall, type Scene } from "../../scene.ts";
import { newToken, serve, untilReady } from "../../served.ts";
import { count, ms } from "../../speed/row.ts";
import { loggedErrors, type Options, type Outcome } from "../trial.ts";
import { type Attempt, fuzzTargets } from "./targets.ts";

/** An input that takes longer counts as a hang. */
const PATIENCE = 2 * SECOND;

export async function fuzz(scene: Scene, options: Options): Promise<Outcome> {
  const install = await emptyInstall(scene, options);
  const tokens = { ada: await newToken(install, "ada"), bob: await newToken(install, "bob") };
  const served = await serve(install);
  scene.later(served.stop);
  await untilReady(served);

  const outcome: Outcome = { figures: [], faults: [] };
  const targets = await fuzzTargets({ url: served.url, tokens, scratch: scene.scratch });
  for (const [name, attempts] of Object.entries(targets)) {
    const { summary, fault } = await tryAll(attempts, options);
    outcome.figures.push([name, summary]);
    if (fault) outcome.faults.push(`${name}: ${fault}`);
  }
  outcome.faults.push(...loggedErrors(served));
  return outcome;
}

async function tryAll(
  attempts: fc.Arbitrary<Attempt>,
  { runs, seed }: Options,
): Promise<{ summary: string; fault?: string }> {
  const verdicts = { accepted: 0, refused: 0 };
  let slowest = 0;
  const property = fc.asyncProperty(attempts, async (attempt) => {
    const started = performance.now();
    verdicts[await attempt()]++;
    const time = performance.now() - started;
    slowest = Math.max(slowest, time);
    if (time > PATIENCE) throw new Error(`It took ${ms(time)}.`);
  });
  // Shrinking a slow input would run it hundreds of times more.
  const run = await fc.check(property, { numRuns: runs, seed, endOnFailure: true });
  const { accepted, refused } = verdicts;
  const summary = `${count(accepted)} accepted, ${count(refused)} refused, slowest ${ms(slowest)}`;
  if (!run.failed) return { summary };
  const input = shorten(fc.stringify(run.counterexample), 1000);
  return { summary, fault: `${messageOf(run.errorInstance)} Input ${run.numRuns}: ${input}` };
}
