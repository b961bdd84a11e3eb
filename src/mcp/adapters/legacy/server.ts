import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  CompleteRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { PRODUCT } from "../../../platform/package.ts";
import { type Answers, CAPABILITIES } from "../server.ts";

/** Shared, because building one costs more than the rest of a request. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** The 1.x SDK's server. It tells a caller of a changed list on the stream of their own call. */
export function createLegacyServer(answers: Answers, onToolsChanged: () => void): Server {
  const server = new Server(PRODUCT, { capabilities: CAPABILITIES, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, () => answers.listTools());
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) =>
    answers.callTool(params, {
      signal,
      notify: sendNotification,
      toolsChanged() {
        sendNotification({ method: "notifications/tools/list_changed" }).catch(() => {});
        onToolsChanged();
      },
    }),
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => answers.listResources());
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => answers.listTemplates());
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => answers.readResource(params));
  server.setRequestHandler(ListPromptsRequestSchema, () => answers.listPrompts());
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => answers.getPrompt(params));
  server.setRequestHandler(CompleteRequestSchema, ({ params }) => answers.complete(params));
  return server;
}
