"""Searches, executes and lists again with the official Python client, and prints what it saw.

Its arguments are the client's mode, and the JSON of { url, token } or { command, args, env }.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def transport(target):
    if "command" in target:
        return StdioServerParameters(command=target["command"], args=target["args"], env=target["env"])
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {target['token']}"}, timeout=100)
    return streamable_http_client(target["url"], http_client=http)


async def main(mode, target):
    async with Client(transport(target), mode=mode) as client:

        async def listed():
            return [tool.name for tool in (await client.list_tools()).tools]

        async def call(name, **arguments):
            return json.loads((await client.call_tool(name, arguments)).content[0].text)

        before = await listed()
        found = (await call("radar_search", query="whoami"))["tools"][0]["name"]
        result = await call("radar_execute_tool", tool_name=found)
        seen = {"revision": client.protocol_version, "before": before, "result": result}
        print(json.dumps({**seen, "after": await listed()}))


asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
