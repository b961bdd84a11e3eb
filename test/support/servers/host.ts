// Holds the servers of the file that it is given, in a process that a test can kill.
import { readServerFile } from "../../../src/gateway/server-file/read.ts";
import { startUpstreams } from "../../../src/gateway/upstreams/upstreams.ts";
import { createLog } from "../../../src/platform/log.ts";

const { servers } = readServerFile(process.argv[2], process.env);
await startUpstreams(servers, { log: createLog("error"), ownUrls: [] }).tried;
console.log("tried");
