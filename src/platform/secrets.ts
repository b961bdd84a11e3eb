import { createHash, randomBytes } from "node:crypto";

export function newSecret(prefix: string): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** A secret holds 256 random bits, so a fast unsalted hash protects it as well as a slow one. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}
