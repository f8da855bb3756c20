// The conformance suite cannot send a token. This passes its requests on, unchanged but for one.
// It prints its own address.

import { createServer, request } from "node:http";

const { COUNTERSIGN_URL, COUNTERSIGN_TOKEN } = process.env;

const proxy = createServer((incoming, outgoing) => {
  const headers = [...incoming.rawHeaders, "Authorization", `Bearer ${COUNTERSIGN_TOKEN}`];
  const passed = request(COUNTERSIGN_URL + incoming.url, { method: incoming.method, headers });
  passed.on("response", (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
  passed.on("error", () => outgoing.destroy());
  incoming.pipe(passed);
});
proxy.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${proxy.address().port}`));
