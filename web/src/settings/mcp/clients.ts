// What each common MCP client wants to be told.

export interface Client {
  name: string;
  /** Where its configuration goes. */
  place: string;
  configuration: (origin: string, token: string) => string;
}

const json = (value: unknown) => JSON.stringify(value, null, 2);

function overHttp(origin: string, token: string) {
  return { url: `${origin}/mcp`, headers: { Authorization: `Bearer ${token}` } };
}

function overStdio(origin: string, token: string) {
  const env = { COUNTERSIGN_URL: origin, COUNTERSIGN_TOKEN: token };
  return json({ mcpServers: { countersign: { command: "countersign", args: ["mcp"], env } } });
}

export const CLIENTS: [Client, ...Client[]] = [
  {
    name: "Claude Code",
    place: "Run this in a terminal.",
    configuration: (origin, token) =>
      `claude mcp add --transport http countersign ${origin}/mcp \\\n  --header "Authorization: Bearer ${token}"`,
  },
  {
    name: "Claude Desktop",
    place:
      "Add this to claude_desktop_config.json. Give the command's full path if it is not found.",
    configuration: overStdio,
  },
  {
    name: "Codex",
    place: "Add this to ~/.codex/config.toml.",
    configuration: (origin, token) =>
      `[mcp_servers.countersign]\nurl = "${origin}/mcp"\nhttp_headers = { Authorization = "Bearer ${token}" }`,
  },
  {
    name: "Cursor",
    place: "Add this to ~/.cursor/mcp.json.",
    configuration: (origin, token) =>
      json({ mcpServers: { countersign: overHttp(origin, token) } }),
  },
  {
    name: "VS Code",
    place: "Run “MCP: Open User Configuration”, and add this.",
    configuration: (origin, token) =>
      json({ servers: { countersign: { type: "http", ...overHttp(origin, token) } } }),
  },
  {
    name: "Another client",
    place: "Most clients take this form. It needs the countersign command on the client's machine.",
    configuration: overStdio,
  },
];
