import { OAUTH_PATHS } from "../../accounts/oauth/paths.ts";
import { type ConsolePage, defineEndpoint } from "../kit/index.ts";
import { consentPage, oauthServer } from "./consent.tsx";

/** The provider answers with a redirect, or refuses with what the error page should say. */
function providerStep(path: string): ConsolePage {
  return defineEndpoint({
    path,
    access: "person",
    send: async (visit) => (await oauthServer(visit)).answer(visit.http, "requests"),
  });
}

/** In the order in which a browser passes through them. */
export const OAUTH_PAGES = [
  providerStep(OAUTH_PATHS.authorization),
  consentPage,
  providerStep(`${OAUTH_PATHS.authorization}/:request`),
];
