import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hkdfSync,
  randomBytes,
  randomUUID,
} from "node:crypto";
import { link, lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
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

type KeySettings = Pick<Settings, "dataDir"> & Partial<Pick<Settings, "secretKey">>;

export function keyFile(dataDir: string): string {
  return join(dataDir, "secret.key");
}

/** From RADAR_SECRET_KEY, or else from a file in the data folder that the first start makes. */
export async function openKeyring(settings: KeySettings): Promise<Keyring> {
  const key = await existingKey(settings);
  if (key) return new Keyring(key);
  await writeKeyFile(settings.dataDir, newSecret(""));
  return openKeyring(settings);
}

export async function existingKey({
  secretKey,
  dataDir,
}: KeySettings): Promise<string | undefined> {
  const path = keyFile(dataDir);
  // A link to nowhere counts as a file, and fails below.
  if (secretKey || !(await lstat(path).catch(() => {}))) return secretKey;
  try {
    const key = (await readFile(path, "utf8")).trim();
    if (key.length < SHORTEST_SECRET_KEY) throw new Error("it is too short");
    return key;
  } catch (error) {
    throw unusable(path, error);
  }
}

/** A link appears whole and replaces nothing, so starts that race all end up with the same key. */
export async function writeKeyFile(dataDir: string, key: string): Promise<void> {
  const path = keyFile(dataDir);
  const draft = `${path}.${randomUUID()}`;
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await writeFile(draft, `${key}\n`, { mode: 0o600, flush: true });
    await link(draft, path).catch((error) => codeOf(error) === "EEXIST" || Promise.reject(error));
  } catch (error) {
    throw unusable(path, error);
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}

function unusable(path: string, error: unknown): Refusal {
  return new Refusal(
    `Cannot use the key in ${path} (${messageOf(error)}). Restore it, or set RADAR_SECRET_KEY.`,
  );
}
