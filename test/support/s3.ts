import { randomUUID } from "node:crypto";
import { AwsClient } from "aws4fetch";
import { expect } from "vitest";

const BUCKET = "radar-tests";

/** Such as `http://key:secret@127.0.0.1:8333`. */
export const S3_URL = process.env.TEST_S3_URL;

/** An empty folder of a bucket: the variables that select it, and the keys that it holds. */
export async function createS3Folder() {
  const { origin, username: accessKeyId, password: secretAccessKey } = new URL(S3_URL);
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: "s3" });
  const { status } = await client.fetch(`${origin}/${BUCKET}`, { method: "PUT" });
  expect([200, 409]).toContain(status);

  const folder = randomUUID();
  return {
    env: {
      RADAR_S3_URL: `${origin}/${BUCKET}/${folder}`,
      RADAR_S3_ACCESS_KEY_ID: accessKeyId,
      RADAR_S3_SECRET_ACCESS_KEY: secretAccessKey,
    },
    async keys() {
      const listing = await client.fetch(`${origin}/${BUCKET}?list-type=2&prefix=${folder}/`);
      return [...(await listing.text()).matchAll(/<Key>[^/<]+\/([^<]+)</g)].map(([, key]) => key);
    },
  };
}
