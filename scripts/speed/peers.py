"""The peers, each set up as its documentation shows. peers.ts starts them."""

import asyncio
import json
import socket
import sys
import time


def read_tools(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def serve(mcp):
    """Stateless and in plain JSON, which is FastMCP at its quickest."""
    import uvicorn

    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    app = mcp.http_app(stateless_http=True, json_response=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


def fastmcp_search(tools_path):
    from fastmcp import FastMCP
    from fastmcp.server.transforms.search import BM25SearchTransform
    from fastmcp.tools import Tool

    mcp = FastMCP("peer", transforms=[BM25SearchTransform()])
    for tool in read_tools(tools_path):
        mcp.add_tool(
            Tool(name=tool["name"], description=tool["description"], parameters=tool["inputSchema"])
        )
    serve(mcp)


def fastmcp_proxy(upstream_url):
    from fastmcp.server import create_proxy

    serve(create_proxy(upstream_url))


def ratel_search(tools_path):
    """Answers each line of input, a query as JSON, with the milliseconds that its search took."""
    from huggingface_hub import snapshot_download
    from ratel_ai import ExecutableTool, ToolCatalog

    # Ratel's own download ignores the system's certificates, and so fails behind a proxy.
    folder = snapshot_download(
        "sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["*.json", "model.safetensors"]
    )

    async def answer():
        catalog = ToolCatalog(method="hybrid", embedding={"local": folder})
        await catalog.register(
            ExecutableTool(
                id=tool["name"],
                name=tool["name"],
                description=tool["description"],
                input_schema=tool["inputSchema"],
                execute=lambda _arguments: None,
            )
            for tool in read_tools(tools_path)
        )
        for line in sys.stdin:
            started = time.perf_counter()
            await catalog.search_async(json.loads(line), 5)
            print(1000 * (time.perf_counter() - started), flush=True)

    asyncio.run(answer())


PEERS = {"fastmcp-search": fastmcp_search, "fastmcp-proxy": fastmcp_proxy, "ratel": ratel_search}
PEERS[sys.argv[1]](sys.argv[2])
