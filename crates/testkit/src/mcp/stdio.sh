# shellcheck shell=sh
# A stdio MCP server that misbehaves on request. It adds its own id, and that of a helper which
# ignores polite signals, to the file $PIDS.

(trap '' TERM && exec sleep 300) >/dev/null 2>&1 &
echo "$$ $!" >>"$PIDS"

reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
tool() { printf '{"name":"%s","inputSchema":{"type":"object"}}' "$1"; }

[ ! -e "$PIDS.down" ] || exit 1

while read -r request; do
  id=$(printf '%s\n' "$request" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $request in
    *'"server/discover"'*)
      [ -z "$EXIT_ON_UNKNOWN" ] || exit 1
      reply '"error":{"code":-32601,"message":"Method not found"}'
      ;;
    *'"initialize"'*)
      reply '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shell","version":"1"}}'
      ;;
    *'"tools/list"'*) reply "\"result\":{\"tools\":[$(tool env),$(tool crash),$(tool hang),$(tool fail)]}" ;;
    *'"name":"env"'*) reply "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"$(env | sort | tr '\n' ' ')\"}]}" ;;
    *'"name":"crash"'*) echo "Out of ink $API_KEY" >&2 && exit 1 ;;
    *'"name":"fail"'*) reply '"error":{"code":-32603,"message":"Out of paper"}' ;;
    *'"name":"hang"'*) sleep 300 ;;
  esac
done
