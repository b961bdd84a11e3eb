import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { GuardedFetch } from "../../src/platform/guarded-fetch.ts";
import { isPublicAddress } from "../../src/platform/public-address.ts";
import { readSettings } from "../../src/platform/settings.ts";

const LIMITS = { timeout: 60_000, maxBytes: 1000, maxRedirects: 2 };
const web = new GuardedFetch(["127.0.0.1"]);

async function serve(answer) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { paths, port, url: `http://127.0.0.1:${port}` };
}

test("only addresses on the internet are public", () => {
  const open = ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8"];
  const closed = [
    ...["0.0.0.0", "127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"],
    ...["100.64.0.1", "198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"],
    ...["::", "::1", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "2001:db8::1", "2001::1"],
    ...["::ffff:10.0.0.1", "::a00:1", "64:ff9b::a00:1", "2002:a00:1::"],
  ];
  expect([...open, ...closed].filter(isPublicAddress)).toEqual(open);
});

test("a private address is refused however it is spelt, and nothing is sent", async () => {
  const { port, paths } = await serve((_request, response) => response.end());
  const strict = new GuardedFetch([]);
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    const url = `http://${host}:${port}/`;
    await expect(strict.check(url)).rejects.toThrow("That address is not public");
    await expect(strict.fetch(url, LIMITS)).rejects.toThrow("RADAR_ALLOW_PRIVATE_HOSTS");
  }
  expect(paths).toEqual([]);
});

test("an allowed name is fetched", async () => {
  const { port } = await serve((request, response) => response.end(request.headers.host));
  const { body } = await new GuardedFetch(["localhost"]).fetch(`http://localhost:${port}`, LIMITS);
  expect(body.toString()).toBe(`localhost:${port}`);
});

test("redirects are followed on request, up to a limit, and each is checked", async () => {
  const { url, port, paths } = await serve((request, response) => {
    const targets = { "/a": "/b", "/loop": "/loop", "/out": `http://localhost:${port}/inside` };
    const location = targets[request.url];
    response.writeHead(location ? 302 : 200, location && { location }).end();
  });

  expect(await web.fetch(`${url}/a`, LIMITS)).toMatchObject({ status: 200, url: `${url}/b` });
  expect(await web.fetch(`${url}/a`, { timeout: 60_000 })).toMatchObject({ status: 302 });
  await expect(web.fetch(`${url}/loop`, LIMITS)).rejects.toThrow("redirects too many times");
  await expect(web.fetch(`${url}/out`, LIMITS)).rejects.toThrow("not public");
  expect(paths).not.toContain("/inside");
});

test("a large, slow or broken answer fails without quoting the URL", async () => {
  const { url } = await serve((request, response) => {
    if (request.url === "/broken") request.socket.destroy();
    if (request.url !== "/large") return;
    response.writeHead(200, { "Content-Encoding": "gzip" }).end(gzipSync("x".repeat(5000)));
  });

  await expect(web.fetch(`${url}/large`, LIMITS)).rejects.toThrow(
    "The answer is over 1,000 bytes.",
  );
  await expect(web.fetch(url, { timeout: 100 })).rejects.toThrow("No answer within 0.1 seconds.");
  await expect(web.fetch(`${url}/broken`, LIMITS)).rejects.toThrow(
    /^The request failed \(\w+\)\.$/,
  );
  await expect(web.check(url.replace("//", "//ada:pw@"))).rejects.toThrow("without a name");
});

test("the operator's list of hosts is read as URLs spell them", () => {
  const hostsOf = (list) => readSettings({ RADAR_ALLOW_PRIVATE_HOSTS: list }).privateHosts;
  expect(hostsOf("CI.lan, 10.0.0.5 ::1,")).toEqual(["ci.lan", "10.0.0.5", "[::1]"]);
  for (const list of ["ci.lan:8080", "https://ci.lan", "10.0.0.0/8", "*.lan"]) {
    expect(() => hostsOf(list)).toThrow("must be hosts without ports");
  }
});
