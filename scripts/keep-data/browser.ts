export interface Page {
  /** The path and query at which the redirects ended. */
  path: string;
  html: string;
}

/** Enough of a browser for the console's forms: it keeps cookies and follows redirects. */
export class Browser {
  readonly cookies: Record<string, string>;
  readonly #url: string;

  constructor(url: string, cookies: Record<string, string> = {}) {
    this.#url = url;
    this.cookies = { ...cookies };
  }

  /** Every redirect is taken to mean this server, whose links may bear a public address. */
  async open(path: string, form?: URLSearchParams): Promise<Page> {
    const cookies = Object.entries(this.cookies).map((cookie) => cookie.join("="));
    const response = await fetch(this.#url + path, {
      method: form ? "POST" : "GET",
      headers: { Cookie: cookies.join("; ") },
      body: form,
      redirect: "manual",
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name = "", value] = /^([^=]+)=([^;]*)/.exec(cookie) ?? [];
      if (value) this.cookies[name] = value;
      else delete this.cookies[name];
    }
    const html = await response.text();
    if (response.status >= 400) throw new Error(`${path} was answered ${response.status}.`);
    const location = response.headers.get("Location");
    if (!location) return { path, html };
    const { pathname, search } = new URL(location, this.#url);
    return this.open(pathname + search);
  }

  /** Opens a page, and sends its form for that action. */
  async submit(path: string, action: string, fields: Record<string, string>): Promise<Page> {
    const page = await this.open(path);
    const token = /name="_token" value="([^"]+)"/.exec(page.html)?.[1];
    if (!token) throw new Error(`${path} has no form.`);
    return this.open(page.path, new URLSearchParams({ _action: action, _token: token, ...fields }));
  }
}
