// The prompt editor is a plain form. This sends it in the background instead, and swaps in only
// the part of the reply that changed, so the page keeps its place.

import { pasteTable } from "./pasted_table.js";
import { whyNot } from "./refusals.js";

const form = document.getElementById("editor");
const trouble = document.getElementById("trouble");
const PAUSE_MILLISECONDS = 400;
const POLL_MILLISECONDS = 1000;
const GONE = "This prompt has been deleted.";

let unsaved = "unsaved" in form.dataset;
let latest = Promise.resolve();
let pause;
let trialPause;

// One request at a time, since each may renumber the rows that the next one names.
function inTurn(step) {
  latest = latest.then(step).then(
    () => (trouble.textContent = ""),
    (error) => (trouble.textContent = `${whyNot(error.cause, GONE)} What you typed is still here.`),
  );
  return latest;
}

const update = (id, button = "look", upload = null) => inTurn(() => swap(id, button, upload));

// Any change may outdate the result of "Try it", which the server then takes away.
function checkTrial() {
  clearTimeout(trialPause);
  if (form.querySelector("[data-result]")) trialPause = setTimeout(update, PAUSE_MILLISECONDS, "trial");
}

// The page is left only once the server is known to take the form, so a lapsed sign-in loses nothing.
async function save() {
  await ask("look");
  unsaved = false;
  form.submit();
  await new Promise((resolve) => addEventListener("pageshow", resolve)); // no second save meanwhile
}

async function ask(button, upload) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/); // signing in again changes it
  if (token) form.elements.csrfmiddlewaretoken.value = token[1];
  const body = new FormData(form);
  body.set("button", button);
  for (const input of form.querySelectorAll("[type=file]")) if (input !== upload) body.delete(input.name);
  const response = await fetch(location.pathname, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const reply = page.getElementById(form.id);
  if (!reply) throw new Error("No editor in the reply", { cause: response });
  return reply;
}

async function swap(id, button, upload) {
  const region = document.getElementById(id);
  if (!region) return;
  const typed = () => JSON.stringify([...region.querySelectorAll("input, textarea, select")].map((field) => field.value));
  let before, reply;
  do { // a reply that is older than what has been typed would undo it
    before = typed();
    reply = await ask(button, upload);
  } while (typed() !== before);

  const fresh = reply.querySelector(`#${id}`);
  if (!fresh || (button === "look" && !upload && fresh.textContent === region.textContent)) return;
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  region.replaceWith(fresh);
  if (button.startsWith("split article")) form.elements.instructions.value ||= reply.elements.instructions.value;
  const next = document.getElementById(reply.dataset.focus || focused?.id);
  next?.focus();
  if (!reply.dataset.focus && next?.selectionStart != null) next.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

// On the window, so that page.js has already asked any data-confirm question.
window.addEventListener("submit", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  const button = event.submitter;
  event.preventDefault();
  const id = button.dataset.updates ?? button.closest("section")?.id;
  if (!id && button.value !== "save") return;
  unsaved = true;
  button.disabled = true; // a double click must not remove two rows
  (id ? update(id, button.value) : inTurn(save)).then(() => {
    button.disabled = false;
    if (id) checkTrial();
    if (document.activeElement === document.body) (document.getElementById(button.id) ?? button).focus();
  });
});

form.addEventListener("input", ({ target }) => {
  unsaved = true;
  checkTrial();
  if (target.type === "file") {
    update(target.dataset.updates, "look", target);
  } else if (target.dataset.updates) {
    clearTimeout(pause);
    pause = setTimeout(update, PAUSE_MILLISECONDS, target.dataset.updates);
  }
});

form.addEventListener("paste", (event) => event.target.id === "pasted" && pasteTable(event));

window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});

async function poll() {
  for (const { id } of form.querySelectorAll("[data-pending]")) await update(id);
  setTimeout(poll, POLL_MILLISECONDS);
}
poll();
