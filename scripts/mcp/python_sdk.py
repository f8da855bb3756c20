"""Drives a server with the official Python SDK: both transports, both eras of the protocol, OAuth."""

import asyncio
import os
import subprocess
from urllib.parse import urlsplit

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

BINARY, URL, TOKEN = (os.environ[f"COUNTERSIGN{name}"] for name in ("", "_URL", "_TOKEN"))


async def signed_in(browser: httpx2.AsyncClient) -> None:
    link = subprocess.check_output([BINARY, "open"], text=True).split("#")[1].split()[0]
    (await browser.post("/session", json={"link": link})).raise_for_status()


async def approve(browser: httpx2.AsyncClient, link: str) -> None:
    path = urlsplit(link).path
    digest = (await browser.get(path)).json()["digest"]
    (await browser.post(f"{path}/approve", json={"digest": digest})).raise_for_status()


async def check(name: str, browser: httpx2.AsyncClient, server: object, mode: str) -> None:
    links = []

    async def open_link(_context: object, request: types.ElicitRequestURLParams):
        links.append(request.url)
        await approve(browser, request.url)
        return types.ElicitResult(action="accept")

    async with Client(server, mode=mode, elicitation_callback=open_link) as client:
        assert "file_write" in [tool.name for tool in (await client.list_tools()).tools]
        file = {"path": f"{name} {mode}.md", "content": "Hello"}
        change = (await client.call_tool("file_write", file)).structured_content
        assert len(links) == (0 if mode == "legacy" else 1), links
        if not links:
            assert change["state"] == "pending", change
            await approve(browser, change["link"])
            change = (await client.call_tool("change_status", {"id": change["id"]})).structured_content
        assert change["state"] == "applied", change
        read = await client.call_tool("file_read", {"path": file["path"]})
        assert "Hello" in read.content[0].text, read
        print(f"PASS: Python SDK, {name}, {client.protocol_version}")


def over_http(**options: object) -> object:
    http = httpx2.AsyncClient(timeout=60, trust_env=False, **options)
    return streamable_http_client(f"{URL}/mcp", http_client=http)


async def main() -> None:
    async with httpx2.AsyncClient(base_url=f"{URL}/api/v1", trust_env=False) as browser:
        await signed_in(browser)
        visits = set()

        async def consent(start: str) -> None:
            query = urlsplit((await browser.get(start)).headers["location"]).query
            answer = await browser.post(f"/authorization?{query}", json={"mode": "ask"})
            await browser.get(answer.raise_for_status().json()["redirect"])

        async def open_url(start: str) -> None:
            visits.add(asyncio.create_task(consent(start)))

        environment = {"COUNTERSIGN_URL": URL, "COUNTERSIGN_TOKEN": TOKEN}
        stdio = StdioServerParameters(command=BINARY, args=["mcp"], env=environment)
        for mode in ("auto", "legacy"):
            await check("stdio", browser, stdio, mode)
            await check("token", browser, over_http(headers={"Authorization": f"Bearer {TOKEN}"}), mode)
            await check("OAuth", browser, over_http(auth=BrowserAuth("SDK", open_url=open_url)), mode)


asyncio.run(main())
