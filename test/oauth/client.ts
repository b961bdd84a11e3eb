/** Never listened on: tests read the redirect to it, and do not follow. */
export const REDIRECT_URI = "http://127.0.0.1/callback";

/** Answers the registered client, or the error. */
export async function register(app, metadata = {}) {
  const response = await fetch(`${app.url}/oauth/register`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({
      client_name: "Notes Helper",
      redirect_uris: [REDIRECT_URI],
      token_endpoint_auth_method: "none",
      ...metadata,
    }),
  });
  return response.json();
}
