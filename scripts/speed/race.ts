import { median } from "../bench/figures.ts";

const WARM_UP = 30;

/** Does one piece of work and gives the milliseconds that it took. */
export type Runner<Input> = (input: Input) => Promise<number>;

export function timed<Input>(work: (input: Input) => unknown): Runner<Input> {
  return async (input) => {
    const started = performance.now();
    await work(input);
    return performance.now() - started;
  };
}

/** Each runner's median. They take turns every few inputs, so that all share the machine's noise. */
export async function race<Name extends string, Input>(
  runners: Record<Name, Runner<Input>>,
  inputs: readonly Input[],
): Promise<Record<Name, number>> {
  const lanes = Object.entries<Runner<Input>>(runners).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let start = 0; start < inputs.length; start += 10) {
    for (const { run, times } of lanes) {
      for (const input of inputs.slice(start, start + 10)) times.push(await run(input));
    }
  }
  const medians = lanes.map(({ name, times }) => [name, median(times.slice(WARM_UP))]);
  return Object.fromEntries(medians);
}
