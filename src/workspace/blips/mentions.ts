import type { Db } from "../../storage/database.ts";
import type { Mention } from "../../storage/tables/workspace.ts";
import { type Person, readersOf } from "../access/readable.ts";
import { withoutCode } from "./markdown.ts";

const MENTION_LIMIT = 16;

/** Not the @ inside an address or a URL, and not the full stop after a name. */
const HANDLE = /(?<![\p{L}\p{N}_.+@/=-])@([\p{L}\p{N}](?:[\p{L}\p{N}_.+-]*[\p{L}\p{N}])?)/gu;

/** The readers of a radar whom a text names. A handle that two of them share reaches nobody. */
export async function resolveMentions(db: Db, radarId: string, text: string): Promise<Mention[]> {
  const written = [...withoutCode(text).toLowerCase().matchAll(HANDLE)];
  if (written.length === 0) return [];

  const claimants = new Map<string, string | null>();
  for (const { handle, userId } of await handlesOf(db, await readersOf(db, [radarId]))) {
    const shared = claimants.has(handle) && claimants.get(handle) !== userId;
    claimants.set(handle, shared ? null : userId);
  }
  return [...new Set(written.map(([, handle = ""]) => handle))]
    .flatMap((handle) => {
      const userId = claimants.get(handle);
      return userId ? [{ handle, userId }] : [];
    })
    .slice(0, MENTION_LIMIT);
}

/** Someone who no longer reads the radar is no longer mentioned on it. */
export function presentMentions(
  mentions: Mention[],
  readers: Person[],
): (Mention & { name: string })[] {
  return mentions.flatMap(({ handle, userId }) => {
    const reader = readers.find(({ id }) => id === userId);
    return reader ? [{ handle, userId, name: reader.name }] : [];
  });
}

/** A person answers to their address's local part, and to the username that they have claimed. */
async function handlesOf(db: Db, people: Person[]): Promise<Mention[]> {
  const claimed = await db
    .selectFrom("usernames")
    .select(["username as handle", "userId"])
    .where(
      "userId",
      "in",
      people.map(({ id }) => id),
    )
    .$narrowType<{ userId: string }>()
    .execute();
  return [...people.map((person) => ({ handle: handleOf(person), userId: person.id })), ...claimed];
}

function handleOf({ email }: Person): string {
  return email.slice(0, email.lastIndexOf("@"));
}
