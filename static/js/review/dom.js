// What the workspace's modules share.

export const byId = (id) => document.getElementById(id);

export const workspace = byId("workspace");

// Listens on the document, since saving replaces parts of the page.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

export function post(url, body) {
  // From the cookie, which stays right if the teacher signs in again in another tab.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
  // A browser finishes a small keepalive request even after the page has closed.
  const keepalive = new Blob([body]).size < 60_000;
  return fetch(url, { method: "POST", body, keepalive, headers: { "X-CSRFToken": token } });
}
