/** Whether a text is within a number of o200k tokens. */
export async function fitsIn(text: string, tokens: number): Promise<boolean> {
  // A token is at least a byte, which settles most cases without loading 60 MB of vocabulary.
  if (Buffer.byteLength(text) <= tokens) return true;
  const { isWithinTokenLimit } = await import("gpt-tokenizer/encoding/o200k_base");
  // An upstream's text may spell a special token, which is then only text.
  return isWithinTokenLimit(text, tokens, { disallowedSpecial: new Set() }) !== false;
}
