# shellcheck shell=bash disable=SC2154

# The tests start these reference servers themselves, over stdio.
npm install --prefix "$scratch/mcp-sources" --ignore-scripts --no-audit --no-fund --loglevel error \
  @modelcontextprotocol/server-everything@2026.8.31 \
  @modelcontextprotocol/server-filesystem@2026.8.31 >/dev/null
export COUNTERSIGN_TEST_MCP_SERVERS="$scratch/mcp-sources/node_modules/.bin"
