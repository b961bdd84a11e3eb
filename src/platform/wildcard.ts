/** `*` stands for any text, and case is ignored. Not a regular expression, which many stars would make crawl. */
export function matchesWildcard(pattern: string, name: string): boolean {
  const text = name.toLowerCase();
  const [first = "", ...inner] = pattern.toLowerCase().split("*");
  const last = inner.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of inner) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.slice(from).endsWith(last);
}
