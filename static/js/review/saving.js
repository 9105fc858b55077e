// Sends the teacher's changes in order, and keeps each until the server has it.

import { whyNot } from "../refusals.js";
import { byId, on, post, workspace } from "./dom.js";
import { redraw } from "./regions.js";

const TYPING_MILLISECONDS = 800;
const RETRY_MILLISECONDS = 5000;
const GONE = "This essay has been deleted, or you no longer teach its class.";

const unsaved = new Map();
const revision = Number(workspace.dataset.revision) || null;
const { prompt } = workspace.dataset;
let version = Number(workspace.dataset.version);
let theirVersion = null; // set while a conflict waits for the teacher's choice
let confirmation = null; // kept through an outage, so that trying again repeats it
let latest = Promise.resolve();
let timer = null;

export const hasUnsaved = () => unsaved.size > 0 || confirmation !== null;

// A further change calls off a confirmation that is waiting, and is checked against a colleague's.
function changed() {
  [confirmation, theirVersion] = [null, null];
}

export function save(change) {
  changed();
  unsaved.set(Symbol(), change);
  return flush();
}

// Only the last state of a field is sent.
export function saveTyping(change) {
  const field = [change.change, change.key, change.start, change.end].join();
  changed();
  unsaved.delete(field);
  unsaved.set(field, change);
  byId("save-state").textContent = "";
  timer ??= setTimeout(flush, TYPING_MILLISECONDS);
}

// Resolves to the server's reply, or to null if something is still not saved.
export function flush() {
  clearTimeout(timer);
  timer = null;
  latest = latest.then(send);
  return latest;
}

// Confirms the scores and goes on to the next essay.
export function confirm(scores) {
  if (theirVersion === null) confirmation = scores;
  return flush();
}

async function send() {
  if (theirVersion !== null) return null;
  if (!hasUnsaved()) return {};
  const [sent, confirm] = [[...unsaved], confirmation];
  const changes = sent.map(([, change]) => change);
  let response, reply;
  try {
    const body = JSON.stringify({ version, revision, prompt, changes, confirm });
    response = await post(workspace.dataset.save, body);
    reply = await response.json();
  } catch {
    timer ??= setTimeout(flush, RETRY_MILLISECONDS);
    return report("outage", `${confirm ? "Not confirmed" : "Not saved"} yet. ${whyNot(response, GONE)}`);
  }
  if (confirmation === confirm) confirmation = null;
  if (response.status === 409) {
    theirVersion = reply.version;
    return report("conflict", reply.error, reply.replaced);
  }
  for (const [field, change] of sent) {
    // Refused typing stays for the teacher to mend; a refused click would only be refused again.
    const done = response.ok || typeof field === "symbol";
    if (done && unsaved.get(field) === change) unsaved.delete(field);
  }
  if (!response.ok) return report("refusal", reply.error);
  version = reply.version;
  byId("trouble").hidden = true;
  if (reply.html && !hasUnsaved()) show(reply);
  else if (reply.next && !hasUnsaved()) location.assign(reply.next); // confirmed, or the prompt has changed
  return reply;
}

function show(reply) {
  byId("save-state").textContent = "Saved";
  if (reply.revision === revision) redraw(reply.html);
  else location.reload(); // the text has been corrected
}

// `replaced` is what a colleague has saved that this teacher's changes would replace.
function report(kind, message, replaced = []) {
  const trouble = byId("trouble");
  const quoted = (textContent) => Object.assign(document.createElement("li"), { textContent });
  byId("replaced").querySelector("ul").replaceChildren(...replaced.map(quoted));
  byId("replaced").hidden = !replaced.length;
  trouble.querySelector("[data-message]").textContent = message;
  for (const part of trouble.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== kind;
  if (trouble.hidden) {
    trouble.hidden = false;
    trouble.scrollIntoView({ block: "nearest" });
  }
  byId("save-state").textContent = "Not saved";
  return null;
}

// A button may have been drawn before this page's latest save.
document.addEventListener("formdata", ({ formData }) => formData.has("version") && formData.set("version", version));

on("click", "#try-again", () => flush());

on("click", "#keep-mine", async () => {
  [version, theirVersion] = [theirVersion ?? version, null];
  if (await flush()) location.reload();
});

on("click", "#discard", () => {
  unsaved.clear();
  confirmation = null;
  location.reload();
});
