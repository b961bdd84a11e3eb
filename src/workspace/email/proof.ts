import type { DKIMResult, DNSResolver } from "mailauth";
import { HOUR } from "../../platform/clock.ts";
import type { InboundEmail } from "../context.ts";
import type { Message } from "./message.ts";
import { MailRefusal } from "./refusal.ts";

const SIGNATURE_LIMIT = 10;
const FRESH_FOR = 2 * HOUR;

/** They decide what the message says, so each one that is present must be signed. */
const MUST_BE_SIGNED = [
  "from",
  "subject",
  "mime-version",
  "content-type",
  "content-transfer-encoding",
  "content-disposition",
];

/** With what mailauth returns but does not declare. */
interface Signature extends DKIMResult {
  id: string;
  algo: string;
  signTime: string | null;
  signingHeaders: { headers: string[] };
}

type TxtResolver = InboundEmail["resolveTxt"];

interface Claim {
  sender: string;
  recipient: string;
  now: number;
}

export async function soleSender(message: Message): Promise<string> {
  const lines = valuesOf(message, "from");
  const sole = lines.length === 1 && (await addressesIn(lines)).length === 1;
  if (sole && message.senderAddress) return message.senderAddress;
  throw new MailRefusal("sender", "The message needs exactly one From address.");
}

/** The ids of the DKIM signatures that show that this sender sent the message to this recipient. */
export async function proveSender(
  message: Message,
  claim: Claim,
  resolveTxt: TxtResolver,
): Promise<string[]> {
  const domain = claim.sender.replace(/^.*@/, "");
  const signatures = await signaturesOf(domain, message, claim.now, resolveTxt);
  const faults = await Promise.all(signatures.map((each) => faultOf(each, message, claim)));
  const proofs = signatures.filter((_, index) => !faults[index]);
  if (proofs.length > 0) return proofs.map(({ id }) => id);

  if (signatures.some(({ status }) => status.result === "temperror")) {
    throw new MailRefusal("later", `The DKIM key of ${domain} could not be looked up.`);
  }
  throw new MailRefusal("sender", `The DKIM signature of ${domain} ${faults[0] ?? "is missing"}.`);
}

async function signaturesOf(
  domain: string,
  message: Message,
  now: number,
  resolveTxt: TxtResolver,
): Promise<Signature[]> {
  if (valuesOf(message, "dkim-signature").length > SIGNATURE_LIMIT) {
    throw new MailRefusal("sender", `The message has over ${SIGNATURE_LIMIT} DKIM signatures.`);
  }
  // Other domains' signatures prove nothing here, so no time is spent on their keys.
  const resolver: DNSResolver = async (name) =>
    name.toLowerCase().endsWith(`._domainkey.${domain}`) ? resolveTxt(name) : [];
  const { dkimVerify } = await import("mailauth/lib/dkim/verify.js");
  const { results } = await dkimVerify(message.source, { resolver, curTime: new Date(now) });
  return results.filter((each) => each.signingDomain?.toLowerCase() === domain) as Signature[];
}

async function faultOf(
  signature: Signature,
  message: Message,
  { recipient, now }: Claim,
): Promise<string | undefined> {
  if (signature.status.result !== "pass") return "is not valid";
  if (!/-sha256$/i.test(signature.algo)) return "does not use SHA-256";
  if (signature.status.underSized) return "does not cover the whole body";

  const signed = (name: string): string[] => signedValuesOf(signature, name);
  const bare = MUST_BE_SIGNED.find((name) => signed(name).length < valuesOf(message, name).length);
  if (bare) return `does not cover the ${bare} header`;

  // Otherwise anyone who was ever sent a signed message could pass it on to this address.
  const age = now - Date.parse(signature.signTime ?? signed("date")[0] ?? "");
  const addressed = (await addressesIn([...signed("to"), ...signed("cc")])).includes(recipient);
  if (addressed || Math.abs(age) <= FRESH_FOR) return undefined;
  return "is over 2 hours old, and covers no To or Cc with this address";
}

function valuesOf({ headers }: Message, name: string): string[] {
  return headers.filter(({ key }) => key === name).map(({ value }) => value);
}

function signedValuesOf({ signingHeaders }: Signature, name: string): string[] {
  return signingHeaders.headers
    .filter((line) => line.toLowerCase().startsWith(`${name}:`))
    .map((line) => line.slice(name.length + 1).replaceAll("\r\n", ""));
}

async function addressesIn(headerValues: string[]): Promise<string[]> {
  const { addressParser } = await import("postal-mime");
  return headerValues
    .flatMap((value) => addressParser(value, { flatten: true }))
    .flatMap(({ address }) => (address ? [address.toLowerCase()] : []));
}
