import { readdirSync, readFileSync } from "node:fs";
import { hashSecret } from "../../platform/secrets.ts";

interface Asset {
  path: string;
  /** The address in pages, which changes with the content and so can be cached for good. */
  href: string;
  type: string;
  body: string;
}

const FOLDER = new URL("../assets/", import.meta.url);

/** Every file of that type in `assets/`, joined in the order of their names. */
function joined(type: string): Asset {
  const body = readdirSync(FOLDER)
    .filter((name) => name.endsWith(`.${type}`))
    .sort()
    .map((name) => readFileSync(new URL(name, FOLDER), "utf8"))
    .join("\n");
  const path = `/assets/console.${type}`;
  return { path, href: `${path}?v=${hashSecret(body).slice(0, 12)}`, type, body };
}

export const ASSETS = { styles: joined("css"), script: joined("js"), icon: joined("svg") };
