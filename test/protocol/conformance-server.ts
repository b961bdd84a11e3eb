import { setTimeout as sleep } from "node:timers/promises";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { says, startUpstream } from "../support/upstreams.ts";

const text = (words) => ({ type: "text", text: words });
const embedded = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Inside" },
});
const IMAGE = { type: "image", data: "aW1hZ2U=", mimeType: "image/png" };
const AUDIO = { type: "audio", data: "YXVkaW8=", mimeType: "audio/wav" };

export const TOOLS = {
  test_simple_text: () => says("Plain words"),
  test_image_content: () => ({ content: [IMAGE] }),
  test_audio_content: () => ({ content: [AUDIO] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded")] }),
  test_multiple_content_types: () => ({ content: [text("All"), IMAGE, embedded("test://mixed")] }),
  test_error_handling: () => ({ ...says("It failed"), isError: true }),
  async test_tool_with_progress(_args, { progress }) {
    for (const done of [0, 50, 100]) {
      await progress({ progress: done, total: 100 });
      await sleep(300);
    }
    return says("Done");
  },
};

const PROMPTS = {
  test_simple_prompt: () => [text("A prompt")],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [text(`${arg1} and ${arg2}`)],
  test_prompt_with_embedded_resource: ({ resourceUri }) => [embedded(resourceUri)],
  test_prompt_with_image: () => [IMAGE, text("Look")],
};

const BINARY = "test://static-binary";

function setUp(server) {
  server.registerCapabilities({ resources: {}, prompts: {}, completions: {} });
  server.setRequestHandler(mcp.ListResourcesRequestSchema, () => ({
    resources: ["test://static-text", BINARY].map((uri) => ({ uri, name: uri, description: uri })),
  }));
  server.setRequestHandler(mcp.ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: [{ name: "data", uriTemplate: "test://template/{id}/data" }],
  }));
  server.setRequestHandler(mcp.ReadResourceRequestSchema, ({ params: { uri } }) => ({
    contents: [
      uri === BINARY
        ? { uri, mimeType: IMAGE.mimeType, blob: IMAGE.data }
        : { uri, mimeType: "text/plain", text: uri },
    ],
  }));
  server.setRequestHandler(mcp.ListPromptsRequestSchema, () => ({
    prompts: Object.keys(PROMPTS).map((name) => ({ name, description: name })),
  }));
  server.setRequestHandler(mcp.GetPromptRequestSchema, ({ params }) => ({
    messages: PROMPTS[params.name](params.arguments).map((content) => ({ role: "user", content })),
  }));
  server.setRequestHandler(mcp.CompleteRequestSchema, () => ({
    completion: { values: ["tested"] },
  }));
}

/** An upstream named `up`, with what the conformance suite's scenarios ask for by name. */
export function startConformanceServer() {
  const tools = Object.entries(TOOLS).map(([name, handler]) => ({
    name,
    description: name,
    handler,
  }));
  return startUpstream("up", tools, { setUp });
}
