import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

/** Debian installs it outside an ordinary user's PATH. */
const NGINX = ["nginx", "/usr/sbin/nginx"].find((command) => !spawnSync(command, ["-v"]).error);

/** For `skipIf`. In CI a missing nginx is a failure, not a skip. */
export const NO_NGINX = !NGINX && !process.env.CI;

const FORWARDING = `
  proxy_http_version 1.1;
  proxy_set_header Host $http_host;
  proxy_set_header X-Forwarded-For $remote_addr;
  proxy_set_header X-Forwarded-Proto $scheme;
  proxy_buffering off;
  client_max_body_size 0;
`;

/**
 * nginx on a free loopback port, until the test ends. It comes in two steps, since an app needs
 * the proxy's address to start, and the proxy the app's:
 *
 *     const proxy = await reserveNginx();
 *     await proxy.serve([await start({ env: proxy.env })]);
 */
export async function reserveNginx() {
  const placeholder = createServer((socket) => socket.destroy());
  await once(placeholder.listen(0, "127.0.0.1"), "listening");
  const { port } = placeholder.address();
  const folder = await mkdtemp(join(tmpdir(), "radar-nginx-"));
  const url = `http://127.0.0.1:${port}`;
  let stop = () => once(placeholder.close(), "close");
  onTestFinished(async () => {
    await stop();
    await rm(folder, { recursive: true, force: true });
  });

  return {
    url,
    env: { RADAR_PUBLIC_URL: url, RADAR_TRUST_PROXY: "on" },
    /** Takes turns among `apps`, each with a `url`. `directives` replace those of the location. */
    async serve(apps, directives = FORWARDING) {
      await writeFile(join(folder, "nginx.conf"), configuration(port, apps, directives));
      await stop();
      const nginx = spawn(NGINX ?? "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
        stdio: ["ignore", "ignore", "inherit"],
      });
      const exited = new Promise((resolve) => nginx.once("close", resolve));
      stop = () => nginx.kill() && exited;
      await once(nginx, "spawn");
      // Written once the port is bound. A request would use up one app's turn.
      const hasSettled = () => existsSync(join(folder, "nginx.pid")) || nginx.exitCode !== null;
      await expect.poll(hasSettled, { interval: 10 }).toBe(true);
      expect(nginx.exitCode, "nginx stopped: its reason is above").toBeNull();
    },
  };
}

/** One process with every file in its own folder, so that any user can run it. */
function configuration(port, apps, directives) {
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `
    daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr crit;
    events {}
    http {
      access_log off;
      ${buffers.map((name) => `${name}_temp_path ${name};`).join(" ")}
      upstream radar { ${apps.map(({ url }) => `server ${new URL(url).host};`).join(" ")} }
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass http://radar; ${directives} }
      }
    }`;
}
