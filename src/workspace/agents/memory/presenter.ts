import { isoTime } from "../../../platform/clock.ts";
import type { Db } from "../../../storage/database.ts";
import { withFrontMatter } from "../front-matter.ts";
import type { Agent, Memory } from "../model.ts";
import {
  type AuthorOf,
  authorsOf,
  type PresentedProvenance,
  presentProvenance,
} from "../provenance.ts";

export interface PresentedMemory
  extends PresentedProvenance,
    Pick<Memory, "id" | "name" | "type" | "description" | "body" | "pinned" | "revision"> {
  collaborator: boolean;
  forgotten: boolean;
  forgottenAt: string | null;
  links: string[];
  createdAt: string;
  updatedAt: string;
}

export async function presentMemory(
  db: Db,
  agent: Agent,
  memory: Memory,
): Promise<PresentedMemory> {
  return present(agent, memory, await authorsOf(db, [memory]));
}

export async function presentMemories(
  db: Db,
  agent: Agent,
  memories: Memory[],
): Promise<PresentedMemory[]> {
  const authorOf = await authorsOf(db, memories);
  return memories.map((memory) => present(agent, memory, authorOf));
}

export function memoryDocument({ name, type, revision, body }: Memory): string {
  return withFrontMatter({ name, type, revision }, body);
}

function present({ ownerId }: Agent, memory: Memory, authorOf: AuthorOf): PresentedMemory {
  const { id, name, type, description, body, pinned, revision, forgottenAt } = memory;
  return {
    id,
    name,
    type,
    description,
    body,
    pinned,
    revision,
    collaborator: memory.authorId !== ownerId,
    forgotten: forgottenAt !== null,
    forgottenAt: isoTime(forgottenAt),
    links: [...new Set(body.match(/(?<=\[\[)[a-z0-9-]{1,64}(?=\]\])/g))],
    createdAt: isoTime(memory.createdAt),
    updatedAt: isoTime(memory.updatedAt),
    ...presentProvenance(memory, authorOf),
  };
}
