// Behaviour that any page can ask for with a data attribute.

// <form data-confirm="…"> or <button data-confirm="…"> asks first.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

// A form ignores a double click, whose second answer would replace the first.
const DOUBLE_CLICK_MILLISECONDS = 5000;
let last = {};

document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (event.defaultPrevented || target.method !== "post") return;
  const sent = JSON.stringify([submitter?.formAction, ...new FormData(target, submitter)]);
  if (sent === last.sent && Date.now() - last.at < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
  // Later, since a page's own script may yet stop the form and send it another way.
  setTimeout(() => event.defaultPrevented || (last = { sent, at: Date.now() }));
});

// <form data-guard> asks before the page is left with changes that have not been sent.
let edited = document.querySelector("form[data-guard=unsaved]");

document.addEventListener("input", ({ target }) => {
  if (target.form?.hasAttribute("data-guard")) edited = target.form;
});
addEventListener("submit", (event) => {
  if (event.target === edited && !event.defaultPrevented) edited = null;
});
addEventListener("beforeunload", (event) => edited && event.preventDefault());

// <button data-print> prints the page.
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
});

// <div id="…" data-poll> is replaced by its twin in a fresh copy of the page, until that has no
// data-poll. The attribute may name another address to fetch.
const POLL_MILLISECONDS = 1500;

async function fetchPage(address) {
  const response = await fetch(address);
  return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

async function refresh(region, pages) {
  const page = await (pages[region.dataset.poll] ??= fetchPage(region.dataset.poll || location.href));
  if (!page) return;
  const fresh = page.getElementById(region.id);
  if (!fresh) return location.reload();
  if (fresh.isEqualNode(region)) return;
  const focus = region.contains(document.activeElement) ? document.activeElement : null;
  if (focus?.matches("input, textarea, select")) return;
  region.replaceWith(fresh);
  const same = (other) => other.isEqualNode(focus);
  if (focus) [...fresh.querySelectorAll(focus.tagName)].find(same)?.focus({ preventScroll: true });
}

async function poll() {
  const regions = document.hidden ? [] : [...document.querySelectorAll("[data-poll]")];
  const pages = {}; // regions with one address share one request
  await Promise.allSettled(regions.map((region) => refresh(region, pages)));
  setTimeout(poll, POLL_MILLISECONDS);
}
setTimeout(poll, POLL_MILLISECONDS);
