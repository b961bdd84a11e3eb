import { onTestFinished } from "vitest";
import { NGINX, reserveNginx as reserve } from "../../scripts/nginx.ts";

/** For `skipIf`. In CI a missing nginx is a failure, not a skip. */
export const NO_NGINX = !NGINX && !process.env.CI;

/**
 * nginx, until the test ends:
 *
 *     const proxy = await reserveNginx();
 *     await proxy.serve([await start({ env: proxy.env })]);
 */
export const reserveNginx = () => reserve(onTestFinished);
