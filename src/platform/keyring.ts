import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hkdfSync,
  randomBytes,
  randomUUID,
} from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, messageOf, Refusal } from "./errors.ts";
import { newSecret, sameSecret } from "./secrets.ts";
import { type Settings, SHORTEST_SECRET_KEY } from "./settings.ts";

const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Each `purpose` has keys of its own, so that what was made for one is worthless for another. */
export class Keyring {
  readonly #master: string;

  constructor(master: string) {
    this.#master = master;
  }

  encrypt(purpose: string, text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key("encrypt", purpose), iv);
    const data = [cipher.update(text, "utf8"), cipher.final()];
    return Buffer.concat([iv, ...data, cipher.getAuthTag()]).toString("base64url");
  }

  decrypt(purpose: string, sealed: string): string {
    const bytes = Buffer.from(sealed, "base64url");
    try {
      const key = this.#key("encrypt", purpose);
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const data = [decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()];
      return Buffer.concat(data).toString("utf8");
    } catch {
      throw new Refusal(
        "A stored secret was encrypted with another key: every process needs the same secret.key file or RADAR_SECRET_KEY.",
      );
    }
  }

  /** Safe to put in a URL. */
  sign(purpose: string, message: string): string {
    return createHmac("sha256", this.#key("sign", purpose)).update(message).digest("base64url");
  }

  verify(purpose: string, message: string, signature: string): boolean {
    return sameSecret(signature, this.sign(purpose, message));
  }

  #key(use: "encrypt" | "sign", purpose: string): Buffer {
    return Buffer.from(hkdfSync("sha256", this.#master, "radar-mcp", `${use} ${purpose}`, 32));
  }
}

/** From RADAR_SECRET_KEY, or else from a file in the data folder that the first start makes. */
export async function openKeyring({ secretKey, dataDir }: Settings): Promise<Keyring> {
  const path = join(dataDir, "secret.key");
  try {
    return new Keyring(secretKey ?? (await readKeyFile(path)));
  } catch (error) {
    throw new Refusal(
      `Cannot use the key in ${path} (${messageOf(error)}). Restore it, or set RADAR_SECRET_KEY.`,
    );
  }
}

async function readKeyFile(path: string): Promise<string> {
  if (!existsSync(path)) await createKeyFile(path);
  const key = (await readFile(path, "utf8")).trim();
  if (key.length < SHORTEST_SECRET_KEY) throw new Error("it is too short");
  return key;
}

/** A link appears whole and replaces nothing, so starts that race all end up with the same key. */
async function createKeyFile(path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, `${newSecret("")}\n`, { mode: 0o600, flush: true });
    await link(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
}
