import type { z } from "zod";
import { type DeclaredTool, declareTool, type ToolDeclaration } from "../mcp/define-tool.ts";
import type { Call } from "../mcp/tool.ts";
import type { Context } from "./context.ts";

export type WorkspaceTool = DeclaredTool<Context & Call>;

export const defineTool: <Input extends z.ZodObject>(
  declaration: ToolDeclaration<Input, Context & Call>,
) => WorkspaceTool = declareTool;
