/** While a server is starting, reads the page again and renews its `data-live` parts. */
async function followServers() {
  // A reading that crossed a form's answer would take its message.
  const leaving = new AbortController();
  const { signal } = leaving;
  document.addEventListener("submit", () => leaving.abort());
  for (let wait = 500; wait < 30_000; wait *= 1.3) {
    if (!document.querySelector("[data-unsettled]")) return;
    await new Promise((resolve) => setTimeout(resolve, wait));
    const html = await (await fetch(location.href, { signal })).text();
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      const isInUse = part.matches(":focus-within");
      if (fresh && fresh.textContent !== part.textContent && !isInUse) part.replaceWith(fresh);
    }
  }
}

followServers().catch(() => {});
