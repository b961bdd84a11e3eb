/** Memory belongs to a user and a gateway, whichever token they come with. */
export interface Owner {
  userId: string;
  gatewayId: string;
}

/** Keeps one text per owner. It knows nothing of the rules. */
export interface MemoryStore {
  read(owner: Owner): Promise<string | null>;
  /** Writes `next` only if the text is still `expected`, and says whether it did. */
  swap(owner: Owner, expected: string | null, next: string): Promise<boolean>;
}
