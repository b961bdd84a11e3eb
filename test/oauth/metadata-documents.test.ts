import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { Cli } from "../support/cli.ts";
import { PlainClient, refusalAt, statusAt, test } from "./client.ts";

const NO_OPENSSL = Boolean(spawnSync("openssl", ["version"]).error) && !process.env.CI;

/** Serves a client's document at every path, over TLS. Some paths spoil it, as their names say. */
async function publisher(folder) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });

  const site = { cert, connections: 0 };
  const server = createServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    ({ url }, response) => {
      if (url === "/moved") response.writeHead(302, { Location: "/client.json" });
      const document = {
        client_id: site.url + (url === "/borrowed" ? "/client.json" : url),
        client_name: url === "/huge" ? "n".repeat(9000) : "Terminal Agent",
        redirect_uris: ["http://localhost/callback"],
        token_endpoint_auth_method: "none",
      };
      response.end(url === "/page" ? "<html>" : JSON.stringify(document));
    },
  );
  server.on("connection", () => site.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(site, { url: `https://127.0.0.1:${server.address().port}` });
}

/** Node reads extra certificates only as it starts, so this app is a process of its own. */
const trusting = (site, storage) =>
  new Cli(storage, {
    NODE_EXTRA_CA_CERTS: site.cert,
    RADAR_ALLOW_PRIVATE_HOSTS: "127.0.0.1",
  }).serve();

describe.skipIf(NO_OPENSSL)("a client whose id is the URL of its metadata", () => {
  test("may add any port to its loopback redirect, but no other path or host", async ({
    storage,
    callback,
    page,
  }) => {
    const site = await publisher(storage.dataDir);
    const server = await trusting(site, storage);
    const redirect = callback.replace("127.0.0.1", "localhost");
    const client = new PlainClient(server, `${site.url}/client.json`, redirect);

    await page.goto(client.authorizationUrl());
    expect(await page.getByRole("heading").textContent()).toBe("Authorise Terminal Agent?");
    expect(await page.getByRole("main").textContent()).toContain(new URL(site.url).host);
    const tokens = await client.refresh(await client.tokens(page));
    expect(await statusAt(`${server.url}/mcp`, tokens)).toBe(200);

    const others = [
      `${redirect}/other`,
      callback,
      redirect.replace("localhost", "localhost.example"),
    ];
    for (const redirect_uri of others) {
      expect(await refusalAt(page, client.authorizationUrl({ redirect_uri }))).toContain(
        "redirect_uri did not match",
      );
    }
  });

  test("is refused if the document is another's, moved, too large or not JSON", async ({
    storage,
    callback,
    page,
  }) => {
    const site = await publisher(storage.dataDir);
    const server = await trusting(site, storage);
    const reasons = {
      "/borrowed": "client_id does not match",
      "/moved": "status 302",
      "/huge": "over 8,192 bytes",
      "/page": "not JSON",
    };
    for (const [path, reason] of Object.entries(reasons)) {
      const client = new PlainClient(server, site.url + path, callback);
      expect(await refusalAt(page, client.authorizationUrl())).toContain(reason);
    }
  });

  test("is not fetched from a private address", async ({ app, storage, callback, page }) => {
    const site = await publisher(storage.dataDir);
    const client = new PlainClient(app, `${site.url}/client.json`, callback);
    expect(await refusalAt(page, client.authorizationUrl())).toContain("RADAR_ALLOW_PRIVATE_HOSTS");
    expect(await client.exchange("any")).toMatchObject({ error: "invalid_client" });
    expect(site.connections).toBe(0);
  });
});
