import { Document, visit } from "yaml";

/** YAML forbids these in a file, or reads them as line breaks, but the library writes them raw. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Every value stays on one line and reads the same to a parser of either YAML version. */
export function withFrontMatter(fields: object, markdown: string): string {
  const document = new Document(fields, { compat: "yaml-1.1" });
  visit(document, {
    Scalar(_key, scalar) {
      if (String(scalar.value).match(UNPRINTABLE)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  const yaml = document
    .toString({ lineWidth: 0, blockQuote: false, singleQuote: false, doubleQuotedAsJSON: true })
    .replace(UNPRINTABLE, escaped);
  return `---\n${yaml}---\n\n${markdown}`;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
