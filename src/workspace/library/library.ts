import { unescape as percentDecoded } from "node:querystring";
import { UriTemplate } from "@modelcontextprotocol/sdk/shared/uriTemplate.js";
import type { CompleteRequestParams, ReadResourceResult } from "@modelcontextprotocol/sdk/types.js";
import type { Library, Reader } from "../../mcp/library.ts";
import { type CatalogTool, textOf } from "../../mcp/tool.ts";
import { mapValues } from "../../platform/json.ts";
import type { Context, Workspace } from "../context.ts";
import { AGENT_PROMPT, agentPrompt, refsStartingWith } from "./agent-prompt.ts";
import { FIXED, TEMPLATED } from "./resources.ts";

/** The most that MCP allows in one answer. */
const COMPLETIONS = 100;
/** Longer than any URI of ours, with every character escaped. */
const URI_LENGTH = 2048;

/** The `onmyradar://` resources and the `agent` prompt. */
export function workspaceLibrary(workspace: Workspace, { actor, catalog }: Reader): Library {
  const context: Context = { ...workspace, actor };
  const templated = TEMPLATED.filter(({ tool }) => catalog.find(tool));
  const fixed = FIXED.flatMap(({ definition, tool: name, read }) => {
    const tool = catalog.find(name);
    return tool ? { definition, read: read ?? resultOf(tool) } : [];
  });
  const prompts = catalog.find("load_agent") ? [AGENT_PROMPT] : [];

  const owns = (ref: CompleteRequestParams["ref"]): boolean =>
    ref.type === "ref/prompt"
      ? prompts.some(({ name }) => name === ref.name)
      : templated.some(({ definition }) => definition.uriTemplate === ref.uri);

  return {
    async listResources() {
      const instances = await Promise.all(templated.map(({ list }) => list?.(context) ?? []));
      return [...fixed.map(({ definition }) => definition), ...instances.flat()];
    },
    listTemplates: async () => templated.map(({ definition }) => definition),
    listPrompts: async () => prompts,

    async readResource(uri) {
      const exact = fixed.find(({ definition }) => definition.uri === uri);
      if (exact) return contents(uri, exact.definition, await exact.read(context));
      for (const { definition, read } of templated) {
        const variables = variablesIn(uri, definition.uriTemplate);
        if (variables) return contents(uri, definition, await read(context, variables));
      }
      return undefined;
    },

    getPrompt: async (name, args) =>
      owns({ type: "ref/prompt", name }) ? agentPrompt(context, args.agent) : undefined,

    async complete({ ref, argument }) {
      if (!owns(ref)) return undefined;
      const refs = argument.name === "agent" ? await refsStartingWith(context, argument.value) : [];
      const values = refs.slice(0, COMPLETIONS);
      return { completion: { values, total: refs.length, hasMore: refs.length > COMPLETIONS } };
    },
  };
}

function resultOf(tool: CatalogTool): (context: Context) => Promise<string> {
  return async ({ actor }) =>
    textOf(await tool.run({}, { actor, signal: new AbortController().signal, progress() {} }));
}

function variablesIn(uri: string, template: string): Record<string, string> | undefined {
  const match = uri.length <= URI_LENGTH && new UriTemplate(template).match(uri);
  return match ? mapValues(match, (value) => percentDecoded(String(value))) : undefined;
}

function contents(
  uri: string,
  { mimeType }: { mimeType?: string },
  text: string,
): ReadResourceResult {
  return { contents: [{ uri, mimeType, text }] };
}
