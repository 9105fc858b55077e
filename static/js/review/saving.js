// Sends the teacher's changes in order, and keeps each until the server has it.

import { byId, on, post, workspace } from "./dom.js";
import { redraw } from "./regions.js";

const TYPING_MILLISECONDS = 800;
const RETRY_MILLISECONDS = 5000;

const unsaved = new Map();
const revision = Number(workspace.dataset.revision) || null;
const { prompt } = workspace.dataset;
let version = Number(workspace.dataset.version);
let theirVersion = null; // set while a conflict waits for the teacher's choice
let latest = Promise.resolve();
let timer = null;

export const hasUnsaved = () => unsaved.size > 0;

export function save(change) {
  unsaved.set(Symbol(), change);
  return flush();
}

// Only the last state of a field is sent.
export function saveTyping(change) {
  const field = [change.change, change.key, change.start, change.end].join();
  unsaved.delete(field);
  unsaved.set(field, change);
  byId("save-state").textContent = "";
  timer ??= setTimeout(flush, TYPING_MILLISECONDS);
}

// Resolves to the server's reply, or to null if something is still not saved.
export function flush(confirm = null) {
  clearTimeout(timer);
  timer = null;
  latest = latest.then(() => send(confirm));
  return latest;
}

async function send(confirm) {
  if (theirVersion !== null) return null;
  if (!hasUnsaved() && !confirm) return {};
  const sent = [...unsaved];
  const changes = sent.map(([, change]) => change);
  let response, reply;
  try {
    const body = JSON.stringify({ version, revision, prompt, changes, confirm });
    response = await post(workspace.dataset.save, body);
    reply = await response.json();
  } catch {
    timer ??= setTimeout(flush, RETRY_MILLISECONDS);
    const signedOut = response?.redirected || response?.status === 403;
    const refusal = response?.status === 404 ? "this essay is gone, or you no longer teach its class" : "the server did not take it";
    const cause = signedOut ? "sign in again in another tab" : refusal;
    return report("outage", `Not saved yet: ${cause}.`);
  }
  if (response.status === 409) {
    theirVersion = reply.version;
    return report("conflict", reply.error);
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
  else if (reply.next && !confirm && !hasUnsaved()) location.assign(reply.next); // the prompt has changed
  return reply;
}

function show(reply) {
  byId("save-state").textContent = "Saved";
  if (reply.revision === revision) redraw(reply.html);
  else location.reload(); // the text has been corrected
}

function report(kind, message) {
  const trouble = byId("trouble");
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
  location.reload();
});
