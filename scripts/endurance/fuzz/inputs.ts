import fc from "fast-check";
import { FIELDS, QUERY_LENGTH } from "../../../src/workspace/search/syntax.ts";
import { VOCABULARY } from "../../../src/workspace/search/values.ts";

// Random characters alone rarely get past a parser's first step, so inputs are made of its own words.

/** What breaks code that counts, folds, quotes or stores text, or that uses it as a key. */
// biome-ignore format: a word list
const AWKWARD = [
  "\0", "\ud800", "\udc00", "\u0301", "\u200d", "\u202e", "\ufeff", "\u2028", "\uffff", "İ", "ß", "ﷺ",
  "字", "ก", "👩‍👩‍👧", "\r\n", "\t", "'", '"', "\\", "%", "_", "$1", "__proto__", "constructor",
];

// biome-ignore format: a word list
const QUERY_WORDS = [
  ...FIELDS.map((field) => ` ${field}:`), ...Object.values(VOCABULARY).flat(), ...'    "“|-:*()&!^',
  " -", " not:", " OR ", " AND ", " NEAR(", "today", "7d", "3m", "99999y", "0000", "9999", "-02", "-31",
  "Notes", "ada", "me", " word ",
];

// biome-ignore format: a word list
const MARKDOWN_WORDS = [
  ..."  \n#@`.-_+=/:()[]<>*", " #", " @", "\n\n", "\n```", "\n~~~", "# ", "tag", "1", "bob", "ada",
  "scout", "@example.com", "http://", "https://example.com/", "mailto:",
];

// biome-ignore format: a word list
const SETTING_WORDS = [
  ..." \n/:@%#={}[]", "${", ":-", "env:", "input:", "workspaceFolder", "TOKEN", "http://", "file://",
  "example.com", "npx", "radar-mcp", "true",
];

/** Up to 30 pieces. Now and then a few are repeated to fill `longest`, to provoke backtracking. */
function textFrom(words: readonly string[], longest: number): fc.Arbitrary<string> {
  const piece = fc.oneof(
    { weight: 30, arbitrary: fc.constantFrom(...words) },
    { weight: 2, arbitrary: fc.constantFrom(...AWKWARD) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
  );
  const pieces = (maxLength: number): fc.Arbitrary<string> =>
    fc.array(piece, { maxLength, size: "max" }).map((parts) => parts.join(""));
  const filled = fc
    .tuple(pieces(2), pieces(3), pieces(2))
    .map(([start, unit, end]) => start.padEnd(longest - end.length, unit) + end);
  return fc.oneof({ weight: 19, arbitrary: pieces(30) }, { weight: 1, arbitrary: filled });
}

export const searchQuery = (longest = QUERY_LENGTH): fc.Arbitrary<string> =>
  textFrom(QUERY_WORDS, longest);

export const markdown = (longest: number): fc.Arbitrary<string> =>
  textFrom(MARKDOWN_WORDS, longest);

export const settingText = textFrom(SETTING_WORDS, 100_000);

const anyValue = fc.oneof(
  fc.constantFrom<unknown>(...AWKWARD, "", null, true, 0, -1, 0.5, 1e308),
  fc.constantFrom(2 ** 15, 2 ** 31, -(2 ** 31), 8.64e15 + 1, 2 ** 53 - 1, 1 - 2 ** 53),
  fc.integer(),
  fc.uuid(),
  fc.jsonValue({ maxDepth: 2 }),
);

/** The value, with one part of it at any depth replaced. */
function withOnePartChanged(value: unknown): fc.Arbitrary<unknown> {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const changes = entries.map(([key, part]) =>
    withOnePartChanged(part).map((changed) =>
      Array.isArray(value)
        ? value.with(Number(key), changed)
        : { ...(value as object), [key]: changed },
    ),
  );
  return fc.oneof(anyValue, ...changes, ...changes);
}

/** The text, with a few characters somewhere replaced by something else. */
function spliced(text: string, insertion: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc
    .tuple(fc.nat(text.length), fc.nat(3), insertion)
    .map(([at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed));
}

export function forgedCursor(genuine: string): fc.Arbitrary<string> {
  const position = JSON.parse(Buffer.from(genuine, "base64url").toString());
  const encoded = withOnePartChanged(position).map((changed) =>
    Buffer.from(JSON.stringify(changed)).toString("base64url"),
  );
  return fc.oneof(
    { weight: 5, arbitrary: encoded },
    { weight: 1, arbitrary: spliced(genuine, fc.string({ maxLength: 3 })) },
  );
}

const settings = fc.dictionary(fc.oneof(fc.constant("TOKEN"), settingText), settingText, {
  maxKeys: 2,
});
const roots = fc.array(fc.oneof(settingText, fc.record({ uri: settingText })), { maxLength: 2 });

/** `envFile` is the one field whose value is opened, so it names only a file of the fuzzer's own. */
const serverEntry = fc.oneof(
  fc.record(
    {
      command: settingText,
      args: fc.array(settingText, { maxLength: 3 }),
      env: settings,
      envFile: fc.constant("variables.env"),
      cwd: settingText,
      roots,
    },
    { requiredKeys: ["command"] },
  ),
  fc.record(
    {
      type: fc.constantFrom("http", "SSE", "streamable-http", "ws", "stdio"),
      url: fc.oneof(
        settingText,
        settingText.map((text) => `https://${text}@example.com/${text}`),
      ),
      headers: settings,
      disabled: fc.boolean(),
      roots,
    },
    { requiredKeys: ["url"] },
  ),
);

const jsonDamage = textFrom([...'{}[],:"\\', "//", "/*", "*/", '{"a":', "\\u", "1e9"], 100_000);

/** Well formed, with a value of the wrong type, or with damaged syntax. */
export const serverFile: fc.Arbitrary<string> = fc
  .dictionary(fc.oneof(fc.constantFrom("files", "git"), settingText), serverEntry, { maxKeys: 2 })
  .chain((mcpServers) => {
    const text = JSON.stringify({ mcpServers });
    return fc.oneof(
      fc.constant(text),
      withOnePartChanged({ mcpServers }).map((changed) => JSON.stringify(changed)),
      spliced(text, jsonDamage),
    );
  });
