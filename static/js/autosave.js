// Saves a draft as it is typed. Until the server has it, a copy stays on this device, so a lost
// connection or a closed tab loses nothing. Computers are shared, so that copy then goes.

const PAUSE = 1200;
const RETRY = 4000;

const form = document.getElementById("editor");
const editor = form.elements.text;
const status = document.getElementById("saving");
const offer = document.getElementById("other-copy");

let saved = "unsaved" in form.dataset ? null : editor.defaultValue; // what the server holds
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
  const copy = JSON.stringify({ text: editor.value, base: saved });
  return onDevice((store, key) => (editor.value === saved ? store.removeItem(key) : store.setItem(key, copy)));
}

function say(message, stuck = false) {
  if (status.textContent !== message) status.textContent = message;
  status.classList.toggle("stuck", stuck);
}

function saveAfter(milliseconds) {
  timer ??= setTimeout(save, milliseconds);
}

async function send(text) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.set("text", text);
  try {
    const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(15000) };
    const response = await fetch(form.dataset.autosave, options);
    if (response.status === 204) return "";
    if (response.status === 422) return await response.text();
    if (response.status < 500) return "You have been signed out. Reload the page and sign in again.";
  } catch {
    // Offline, which is told below.
  }
  return "There is no connection. I’ll keep trying.";
}

function save() {
  clearTimeout(timer);
  timer = null;
  return (saving = saving.then(saveNow));
}

async function saveNow() {
  const text = editor.value;
  const problem = text === saved ? "" : await send(text);
  if (!problem) saved = text;
  const kept = keepCopy() ? "Your writing is kept on this device." : "Keep this page open.";
  if (problem) say(`Not saved yet. ${problem} ${kept}`, true);
  else say(editor.value === saved ? "Saved" : "Saving…");
  if (editor.value !== saved) saveAfter(problem ? RETRY : PAUSE);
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
  let copy = onDevice((store, key) => JSON.parse(store.getItem(key)));
  const words = (text) => text.split(/\s+/).join(" ").trim();
  if (typeof copy?.text !== "string" || words(copy.text) === words(editor.value)) return keepCopy();
  if (copy.base === saved) {
    editor.value = copy.text;
    return changed();
  }
  offer.hidden = false;
  offer.querySelector("button").addEventListener("click", () => {
    [editor.value, copy] = [copy.text, { text: editor.value }];
    changed();
  });
}

recover();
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
  if (editor.value === saved && event.submitter?.name !== "save") event.target.submit();
});
addEventListener("beforeunload", (event) => {
  if (editor.value !== saved) event.preventDefault();
});
