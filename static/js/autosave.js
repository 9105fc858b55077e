// Saves a draft as it is typed. Until the server has it, a copy stays on this device, so a lost
// connection or a closed tab loses nothing. Computers are shared, so that copy then goes.

import { whyNot } from "./refusals.js";

const PAUSE = 1200;
const RETRY = 4000;
const GONE = "Your teacher has deleted this task. Copy your writing if you want to keep it.";
const CHOOSE = "Choose which version to keep.";

const form = document.getElementById("editor");
const { text: editor, version } = form.elements;
const status = document.getElementById("saving");
const offer = document.getElementById("other-copy");
const other = offer.querySelector(".paper");

let saved = "unsaved" in form.dataset ? null : editor.defaultValue; // what the server holds
const unanswered = new Set(); // texts that the server may have taken without our hearing
let timer = null;
let saving = Promise.resolve(); // one request at a time, so that an older one cannot land last

// Private windows may refuse storage. Saving to the server works without it.
function onDevice(action) {
  try {
    return action(localStorage, form.dataset.key) ?? true;
  } catch {
    return false;
  }
}

function keepCopy() {
  if ("onDevice" in offer.dataset) return true; // the copy there is the other version
  const copy = JSON.stringify({ text: editor.value, base: offer.hidden && saved });
  return onDevice((store, key) => (editor.value === saved ? store.removeItem(key) : store.setItem(key, copy)));
}

function say(message, stuck = false) {
  if (status.textContent !== message) status.textContent = message;
  status.classList.toggle("stuck", stuck);
}

function saveAfter(milliseconds) {
  timer ??= setTimeout(save, milliseconds);
}

// Resolves to what went wrong, or to nothing.
async function send(text) {
  const body = new FormData();
  // From the cookie, which stays right if the student signs in again in another tab.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) form.elements.csrfmiddlewaretoken.value = token;
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.set("version", version.value);
  body.set("text", text);
  unanswered.add(text);
  let response, reply;
  try {
    const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(15000) };
    response = await fetch(form.dataset.autosave, options);
    reply = await response.json();
  } catch {
    return whyNot(response, GONE);
  }
  if (reply.error) return reply.error;
  version.value = reply.version;
  const ours = unanswered.has(reply.other);
  unanswered.clear();
  if (response.ok) return "";
  if (ours) return send(text);
  saved = reply.other;
  showOther(reply.other);
  return CHOOSE;
}

// Nothing is saved, and nothing can be typed, until the student has chosen.
function showOther(text) {
  other.textContent = text;
  offer.hidden = false;
  editor.readOnly = true;
  offer.focus();
}

function choose(choice) {
  const [mine, theirs] = [editor.value, other.textContent];
  editor.value = { box: mine, other: theirs, both: `${theirs}\n\n${mine}` }[choice];
  offer.hidden = true;
  delete offer.dataset.onDevice;
  editor.readOnly = false;
  editor.focus();
  say("");
  changed();
}

function save() {
  clearTimeout(timer);
  timer = null;
  return (saving = saving.then(saveNow));
}

async function saveNow() {
  const text = editor.value;
  const problem = !offer.hidden ? CHOOSE : text === saved ? "" : await send(text);
  if (!problem) saved = text;
  const kept = keepCopy() ? "Your writing is kept on this device." : "Keep this page open.";
  if (problem) say(`Not saved yet. ${problem} ${kept}`, true);
  else say(editor.value === saved ? "Saved" : "Saving…");
  if (editor.value !== saved && offer.hidden) saveAfter(problem ? RETRY : PAUSE);
}

function countWords() {
  const count = editor.value.match(/[\p{L}\p{N}]+(?:['’][\p{L}\p{N}]+)*/gu)?.length ?? 0;
  document.getElementById("words").textContent = `${count} word${count === 1 ? "" : "s"}`;
}

function changed() {
  countWords();
  keepCopy();
  if (editor.value === saved) return say("Saved");
  if (!status.classList.contains("stuck")) say("Saving…");
  saveAfter(PAUSE);
}

// A copy made from what the server still holds is simply newer. Any other is the student's choice.
function recover() {
  const copy = onDevice((store, key) => JSON.parse(store.getItem(key)));
  const words = (text) => text.split(/\s+/).join(" ").trim();
  if (typeof copy?.text !== "string" || words(copy.text) === words(editor.value)) return keepCopy();
  if (copy.base === saved) {
    editor.value = copy.text;
    return changed();
  }
  offer.dataset.onDevice = "";
  showOther(copy.text);
}

if (offer.hidden) recover();
else showOther(other.textContent);
for (const button of offer.querySelectorAll("button")) button.addEventListener("click", () => choose(button.value));
countWords();
if (saved === null) changed();
editor.addEventListener("input", changed);
const saveIfChanged = () => editor.value !== saved && save();
addEventListener("online", saveIfChanged);
document.addEventListener("visibilitychange", saveIfChanged);
// Saving first means that with no connection the student stays here, with their words.
addEventListener("submit", async (event) => {
  if (!event.target.closest(".writing") || event.defaultPrevented) return;
  event.preventDefault();
  await save();
  if (!offer.hidden) offer.focus();
  else if (editor.value === saved && event.submitter?.name !== "save") event.target.submit();
});
addEventListener("beforeunload", (event) => {
  if (editor.value !== saved) event.preventDefault();
});
