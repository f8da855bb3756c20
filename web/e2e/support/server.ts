import { execFileSync } from "node:child_process";
import { join } from "node:path";
import createClient from "openapi-fetch";
import type { paths } from "../../generated/api";
import { launch, programPath } from "./program";

/** Starts a real server, whose data and working folder are in `scratch`. */
export async function startServer(
  scratch: string,
  variables: Record<string, string>,
  command = "serve",
) {
  const env = { HOME: scratch, COUNTERSIGN_DATA: join(scratch, "data"), ...variables };
  const serve = (address: string) =>
    launch("countersign", {
      args: [command, "--listen", address],
      cwd: scratch,
      env,
      ready: /http\S+\/sign-in#\S+/,
    });

  /** Runs a command on the server's data folder, and gives what it printed. */
  const run = (...args: string[]) =>
    execFileSync(programPath("countersign"), args, { env, encoding: "utf8" }).trim();

  const token = run("token", "create");
  let program = await serve("127.0.0.1:0");
  const { origin, host } = new URL(program.announcement);

  const api = createClient<paths>({
    baseUrl: `${origin}/api/v1`,
    headers: { authorization: `Bearer ${token}` },
  });
  api.use({
    async onResponse({ response }) {
      if (!response.ok) throw new Error(`${response.url}: ${await response.text()}`);
    },
  });

  return {
    url: origin,
    /** The one-time sign-in link that it printed. */
    link: program.announcement,
    /** The owner's, in Ask mode. */
    token,
    /** Uses `token`, and throws on any error. */
    api,
    run,
    stop: () => program.stop(),
    async startAgain() {
      program = await serve(host);
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
