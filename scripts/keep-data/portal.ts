/** The client account for which the portal speaks. */
export const ACCOUNT = "marina";

/** The JSON that the portal API answers to an integration's token. A body posts. */
export async function askPortal<Answer>(
  url: string,
  token: string,
  body?: object,
): Promise<Answer> {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "X-OMR-Requester-Scope": ACCOUNT },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return JSON.parse(text);
}
