import { createHash, randomBytes } from "node:crypto";
import type { Scene } from "../scene.ts";
import { type Install, serve, WITHOUT_MODEL } from "../served.ts";
import { type Login, signedIn } from "./sign-in.ts";

/** A refresh token is bound to the server's address, so that must not hold a chance port. */
const PUBLIC_URL = "https://radar.example.com";

/** `Browser` takes this path to the server itself, where it needs only to be some page. */
const REDIRECT_URI = "https://client.example.com/health";

export interface OAuthConnection {
  publicUrl: string;
  clientId: string;
  accessToken: string;
  refreshToken: string;
}

/** Registers a client, which the person then allows to read. */
export async function connectByOAuth(
  { later }: Scene,
  install: Install,
  login: Login,
): Promise<OAuthConnection> {
  const env = { ...install.env, ...WITHOUT_MODEL, RADAR_PUBLIC_URL: PUBLIC_URL };
  const { url, stop } = await serve({ ...install, env });
  later(stop);
  const clientId = await register(url);
  const client = { client_id: clientId, redirect_uri: REDIRECT_URI };
  const verifier = randomBytes(32).toString("base64url");
  const request = new URLSearchParams({
    ...client,
    response_type: "code",
    resource: `${PUBLIC_URL}/mcp`,
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
  });
  const browser = await signedIn(url, login);
  const back = await browser.submit(`/oauth/authorize?${request}`, "allow", {
    scope: "radars:read",
  });
  const code = new URL(back.path, url).searchParams.get("code") ?? "";
  const proof = { grant_type: "authorization_code", code, code_verifier: verifier };
  const tokens = await requestTokens(url, { ...client, ...proof });
  await stop();
  return { publicUrl: PUBLIC_URL, clientId, ...tokens };
}

export async function requestTokens(
  url: string,
  grant: Record<string, string>,
): Promise<Pick<OAuthConnection, "accessToken" | "refreshToken">> {
  const body = new URLSearchParams(grant);
  const response = await fetch(`${url}/oauth/token`, { method: "POST", body });
  const text = await response.text();
  if (!response.ok) throw new Error(`A request for tokens was answered ${text}`);
  const { access_token, refresh_token } = JSON.parse(text);
  return { accessToken: access_token, refreshToken: refresh_token };
}

async function register(url: string): Promise<string> {
  const response = await fetch(`${url}/oauth/register`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({
      client_name: "Chart plotter",
      redirect_uris: [REDIRECT_URI],
      token_endpoint_auth_method: "none",
    }),
  });
  return JSON.parse(await response.text()).client_id;
}
