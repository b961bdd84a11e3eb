import { textOf } from "../../src/mcp/tool.ts";
import { send, toolCall } from "../speed/caller.ts";

/** A call that changes nothing. */
export interface Question {
  path: string;
  tool: string;
  args: object;
}

export interface ReleaseRecord {
  writtenAt: number;
  /** Opens nothing but the data beside it. */
  token: string;
  readings: (Question & { answer: unknown })[];
}

export function question(tool: string, args: object = {}, path = "/mcp"): Question {
  return { path, tool, args };
}

/** The tool's JSON without the server's own address or, of a download, the file's text. */
export async function answerTo(
  { path, tool, args }: Question,
  url: string,
  token: string,
): Promise<unknown> {
  const json = textOf(await send({ url: url + path, token }, toolCall(tool, args)));
  if (!tool.startsWith("download_")) return JSON.parse(json.replaceAll(url, ""));
  const response = await fetch(JSON.parse(json).url);
  if (!response.ok) throw new Error(`The link from ${tool} was answered ${response.status}.`);
  return { file: await response.text() };
}
