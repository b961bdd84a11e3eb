import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../../platform/clock.ts";
import { applyChange, type Change, fit, type Memory } from "./rules.ts";
import type { MemoryStore, Owner } from "./store.ts";

export interface Transition {
  before: Memory;
  after: Memory;
}

interface Pending {
  change: Change;
  size: number;
  resolve(transition: Transition): void;
  reject(error: unknown): void;
}

/**
 * Applies the rules to a store, atomically. Changes that one owner makes at the same moment share
 * one write, so a burst of calls races only with other processes.
 */
export class ToolMemory {
  readonly #store: MemoryStore;
  readonly #now: Clock;
  readonly #waiting = new Map<string, Pending[]>();

  constructor(store: MemoryStore, now: Clock) {
    this.#store = store;
    this.#now = now;
  }

  async read(owner: Owner, size: number): Promise<Memory> {
    return fit(decode(await this.#store.read(owner)), { size, now: this.#now() });
  }

  /** Resolves once the change is stored. A change that the rules refuse leaves no trace. */
  change(owner: Owner, size: number, change: Change): Promise<Transition> {
    return new Promise((resolve, reject) => {
      const pending = { change, size, resolve, reject };
      const key = `${owner.userId}/${owner.gatewayId}`;
      const queue = this.#waiting.get(key);
      if (queue) queue.push(pending);
      else void this.#drain(owner, key, [pending]);
    });
  }

  async #drain(owner: Owner, key: string, queue: Pending[]): Promise<void> {
    this.#waiting.set(key, queue);
    while (queue.length > 0) {
      await nextTurn();
      const batch = queue.splice(0);
      await this.#commit(owner, batch).catch((error) => {
        for (const pending of batch) pending.reject(error);
      });
    }
    this.#waiting.delete(key);
  }

  /** A lost race means that another process made progress, so trying again always ends. */
  async #commit(owner: Owner, batch: readonly Pending[]): Promise<void> {
    for (;;) {
      const stored = await this.#store.read(owner);
      const { memory, answers } = replay(decode(stored), batch, this.#now());
      if (await this.#store.swap(owner, stored, JSON.stringify(memory))) {
        for (const answer of answers) answer();
        return;
      }
    }
  }
}

/** The memory after a batch, and each change's answer, to be given once that memory is stored. */
function replay(
  start: Memory,
  batch: readonly Pending[],
  now: number,
): { memory: Memory; answers: (() => void)[] } {
  let memory = start;
  const answers = batch.map(({ change, size, resolve, reject }) => {
    try {
      const transition = { before: memory, after: applyChange(memory, change, { size, now }) };
      memory = transition.after;
      return () => resolve(transition);
    } catch (refusal) {
      return () => reject(refusal);
    }
  });
  return { memory, answers };
}

function decode(stored: string | null): Memory {
  return stored === null ? [] : JSON.parse(stored);
}
