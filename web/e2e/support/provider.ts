// A real OpenID Connect provider. It is on `localhost` and the app on 127.0.0.1, so to a browser they
// are two sites, and the trip back is a cross-site one.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "countersign", client_secret: "tangerine-lighthouse-41" };

const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
  format: "jwk",
});
const HOUR = 3_600;
const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form><input name="subject" aria-label="Subject"></form>`;

/** With `inIdToken` false, only the userinfo endpoint tells a person's claims. */
export async function startProvider(app: string, inIdToken: boolean) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  /** The claims of each subject. */
  const people: Record<string, object> = {};

  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${app}/sign-in/sso`] }],
    claims: { openid: ["sub"], profile: ["name"], email: ["email"], groups: ["groups"] },
    conformIdTokenClaims: !inIdToken,
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    jwks: { keys: [KEY] },
    cookies: { keys: ["for tests"] },
    ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...people[sub], sub }) }),
    renderError(context, error) {
      context.body = error;
    },
  });

  // A fresh bundle is served by intercepting requests, which does not reach past a redirect.
  provider.use(async (context, next) => {
    await next();
    const target = context.response.get("location");
    if (!process.env.E2E_BUNDLE || !target?.startsWith(app)) return;
    context.status = 200;
    context.set("refresh", `0; url=${target}`);
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    const accountId = new URL(request.url ?? "", issuer).searchParams.get("subject");
    if (!accountId) return response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
    if (!people[accountId]) {
      return provider.interactionFinished(request, response, { error: "access_denied" });
    }
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid profile email groups");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const answer = provider.callback();
  server.on("request", (request, response) => {
    if (request.url === "/favicon.ico") return response.end();
    return (request.url?.startsWith("/interaction/") ? interact : answer)(request, response);
  });

  function stop() {
    server.close();
    server.closeAllConnections();
  }

  return { issuer, people, stop };
}

export type RunningProvider = Awaited<ReturnType<typeof startProvider>>;
