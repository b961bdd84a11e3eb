import { stringify } from "yaml";

/** Every value stays on one line and reads the same to a parser of either YAML version. */
export function withFrontMatter(fields: object, markdown: string): string {
  const yaml = stringify(fields, {
    compat: "yaml-1.1",
    lineWidth: 0,
    blockQuote: false,
    singleQuote: false,
    doubleQuotedAsJSON: true,
  });
  return `---\n${yaml}---\n\n${markdown}`;
}
