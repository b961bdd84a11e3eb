import { covers, requireScope } from "../accounts/scopes.ts";
import { InvalidArguments, Refusal } from "../platform/errors.ts";
import { nestsDeeperThan } from "../platform/json.ts";
import { type Log, reportFailure } from "../platform/log.ts";
import { shorten } from "../platform/text.ts";
import { invalidArguments } from "./arguments.ts";
import type { Catalog, Source } from "./catalog.ts";
import { similarNames } from "./similar-names.ts";
import {
  type Arguments,
  type Call,
  type CatalogTool,
  errorResult,
  type ToolResult,
} from "./tool.ts";

const NESTING_LIMIT = 64;

export interface Dispatched {
  /** `tool-error` is a tool's own result with `isError`; the last three are ours. */
  outcome: "ok" | "tool-error" | "invalid" | "refused" | "failed";
  result: ToolResult;
}

/** The one path of every call, through either door. It never throws. */
export type Dispatch = (
  catalog: Catalog,
  name: string,
  args: Arguments,
  call: Call,
) => Promise<Dispatched>;

export function createDispatcher(log: Log): Dispatch {
  return async (catalog, name, args, call) => {
    try {
      const tool = catalog.find(name);
      if (!tool) throw unknownTool(catalog, name, call);
      requireScope(call.actor.scope, tool.scope);
      refuseDeepNesting(args);
      const result = await tool.run(args, call);
      return { outcome: result.isError ? "tool-error" : "ok", result };
    } catch (error) {
      if (error instanceof Refusal) {
        const outcome = error instanceof InvalidArguments ? "invalid" : "refused";
        return { outcome, result: errorResult(error.message) };
      }
      if (call.signal.aborted) {
        return { outcome: "refused", result: errorResult("The call was cancelled.") };
      }
      return { outcome: "failed", result: errorResult(reportFailure(log, error, { tool: name })) };
    }
  };
}

/** Suggests only what the caller could run, so that a wrong name reveals nothing else. */
export function unknownTool(catalog: Catalog, name: string, { actor }: Call): Refusal {
  const tools = catalog.sources.flatMap((source) => source.tools);
  const standIn = tools.find((tool) => standsInFor(tool, name))?.standIn;
  if (standIn) return new Refusal(standIn.refusal);

  const absent = catalog.sources.find((source) => mayYetList(source, name));
  if (absent) {
    return new Refusal(
      `The server ${absent.name} is not connected yet, so its tools are not known; try again later.`,
    );
  }

  const runnable = tools
    .filter((tool) => covers(actor.scope, tool.scope))
    .map((tool) => tool.definition.name);
  const nearest = similarNames(name, runnable);
  const advice = nearest.length > 0 ? `; the nearest names are ${nearest.join(", ")}` : "";
  return new Refusal(`No tool is named ${JSON.stringify(shorten(name, 100))}${advice}.`);
}

/** Its own name shows how the source's is spelt in an alias. */
function standsInFor({ standIn, definition }: CatalogTool, name: string): boolean {
  const prefixes = standIn ? [standIn.source, definition.name.split("__")[0]] : [];
  return prefixes.some((prefix) => name.startsWith(`${prefix}__`));
}

/** After a restart, a client still holds the names of a server that has not answered since. */
function mayYetList({ name: server, status, tools }: Source, name: string): boolean {
  if (status === "ready" || tools.length > 0) return false;
  // An alias spells its server's name with other punctuation.
  const letters = (text: string): string => text.replace(/[^a-z\d]/gi, "");
  const [prefix = "", rest] = name.split("__", 2);
  return rest !== undefined && letters(prefix) === letters(server);
}

function refuseDeepNesting(args: Arguments): void {
  const field = Object.keys(args).find((key) => nestsDeeperThan(NESTING_LIMIT, args[key]));
  if (field === undefined) return;
  throw invalidArguments([
    { path: [field], message: `must not nest deeper than ${NESTING_LIMIT} levels` },
  ]);
}
