import { describe, expect } from "vitest";
import { DAY } from "../../src/platform/clock.ts";
import { test } from "../support/app.ts";
import { register } from "./client.ts";

const json = async (url, options) => (await fetch(url, options)).json();

async function resourceMetadata(mcpUrl) {
  const { status, headers } = await fetch(mcpUrl, { method: "POST" });
  expect(status).toBe(401);
  return json(/resource_metadata="([^"]+)"/.exec(headers.get("WWW-Authenticate"))[1]);
}

describe("discovery", () => {
  test("the 401 of every MCP URL leads to its own metadata", async ({ app }) => {
    for (const path of ["/mcp", "/radar", "/gateway/default/radar", "/gateway/unknown/mcp"]) {
      expect(await resourceMetadata(`${app.url}${path}?budget=2000`)).toMatchObject({
        resource: app.url + path,
        authorization_servers: [app.url],
        scopes_supported: ["radars:read", "radars:write", "radars:manage"],
      });
    }
    expect((await fetch(`${app.url}/.well-known/oauth-protected-resource/x`)).status).toBe(404);
  });

  test("someone who typed localhost hears localhost back", async ({ app }) => {
    const url = `${app.url.replace("127.0.0.1", "localhost")}/mcp`;
    expect(await resourceMetadata(url)).toMatchObject({ resource: url });
  });

  test("the server offers OAuth 2.1 alone, at its public URL whatever a proxy sends", async ({
    start,
  }) => {
    const issuer = "https://radar.example/tools";
    const app = await start({ env: { RADAR_PUBLIC_URL: issuer } });
    expect(await json(`${app.url}/.well-known/oauth-authorization-server`)).toMatchObject({
      issuer,
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      registration_endpoint: `${issuer}/oauth/register`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      client_id_metadata_document_supported: true,
      code_challenge_methods_supported: ["S256"],
      grant_types_supported: ["authorization_code", "refresh_token"],
      response_types_supported: ["code"],
      scopes_supported: ["radars:read", "radars:write", "radars:manage"],
    });
  });

  test("with MCP off there is no OAuth either", async ({ start }) => {
    const app = await start({ env: { RADAR_MCP: "off" } });
    const paths = [
      "/.well-known/oauth-protected-resource/mcp",
      "/.well-known/oauth-authorization-server",
    ];
    for (const path of paths) expect((await fetch(app.url + path)).status).toBe(404);
  });
});

describe("registration", () => {
  test("takes the redirects of web, command-line and desktop clients", async ({ app }) => {
    for (const uri of ["https://chat.example/back", "http://localhost:5/cb", "editor://mcp/back"]) {
      const client = await register(app, { redirect_uris: [uri] });
      expect(client).toMatchObject({ client_id: expect.any(String), redirect_uris: [uri] });
    }
  });

  test("refuses a redirect that would expose the code, and metadata past the limit", async ({
    app,
  }) => {
    for (const uri of ["http://chat.example/back", "javascript:alert(1)", "/back"]) {
      expect(await register(app, { redirect_uris: [uri] })).toMatchObject({
        error: "invalid_redirect_uri",
      });
    }
    expect(await register(app, { client_name: "n".repeat(9000) })).toMatchObject({
      error: "invalid_client_metadata",
      error_description: expect.stringContaining("8192 bytes"),
    });
    expect(await app.db.selectFrom("oauthRecords").selectAll().execute()).toEqual([]);
  });

  test("takes web and loopback redirects together", async ({ app }) => {
    const redirect_uris = ["https://editor.example/redirect", "http://127.0.0.1:33418/"];
    expect(await register(app, { redirect_uris })).toMatchObject({ redirect_uris });
  });

  test("refuses a field of the wrong type by its name", async ({ app }) => {
    for (const field of ["redirect_uris", "client_name", "grant_types", "scope"]) {
      for (const value of [7, { toString: 1 }, [{ toString: 1 }], [null]]) {
        expect(await register(app, { [field]: value })).toMatchObject({
          error: expect.stringMatching(/^invalid_/),
          error_description: expect.stringContaining(field),
        });
      }
    }
  });

  test("drops what a client says for other servers' sake", async ({ app }) => {
    const client = await register(app, {
      scope: "openid profile radars:write",
      grant_types: ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"],
      id_token_signed_response_alg: "RS256",
    });
    expect(client).toMatchObject({
      scope: "radars:read radars:write",
      grant_types: ["authorization_code"],
    });
  });

  test("is limited to 20 a minute from one address", async ({ app }) => {
    for (let count = 0; count < 20; count++) expect((await register(app)).error).toBeUndefined();
    expect(await register(app)).toEqual({
      error: "too_many_requests",
      error_description: expect.stringContaining("20 registrations a minute"),
    });
  });

  test("a client that nobody approves is deleted after a week", async ({ app }) => {
    const stored = () => app.db.selectFrom("oauthRecords").select("kind").execute();
    await register(app);
    app.advanceClock(6 * DAY);
    await app.runJobs();
    expect(await stored()).toEqual([{ kind: "Client" }]);
    app.advanceClock(2 * DAY);
    await app.runJobs();
    expect(await stored()).toEqual([]);
  });
});
