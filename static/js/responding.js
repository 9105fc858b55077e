// Sends a student's ticks and replies without leaving the page, where a draft may be half typed.

import { whyNot } from "./refusals.js";

const GONE = "This feedback is no longer there.";
let sending = Promise.resolve(); // one at a time, so that an older tick cannot land last

// Resolves to what went wrong, or to nothing.
async function send(form) {
  let response, reply;
  try {
    response = await fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" });
    reply = await response.json();
  } catch {
    return whyNot(response, GONE);
  }
  if (reply.version) form.elements.version.value = reply.version;
  return reply.error;
}

function say(form, message) {
  form.querySelector("[role=status]").textContent = message;
}

async function tick(target) {
  if (!target.form?.matches(".tick")) return;
  const wanted = target.checked;
  const problem = await (sending = sending.then(() => send(target.form)));
  if (problem) target.checked = !wanted;
  say(target.form, problem ? `Not saved. ${problem}` : "");
}

document.addEventListener("change", ({ target }) => tick(target));
for (const box of document.querySelectorAll(".tick [type=checkbox]")) {
  if (box.checked !== box.defaultChecked) tick(box); // ticked before this script had loaded
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".reply, .tick")) return;
  event.preventDefault();
  const box = form.elements.text;
  if (!box) return;
  const text = box.value;
  const problem = await (sending = sending.then(() => send(form)));
  if (!problem) box.defaultValue = text;
  say(form, problem ? `Not sent. ${problem}` : text.trim() ? "Sent to your teacher." : "You have no reply here.");
}, { capture: true });

addEventListener("beforeunload", (event) => {
  const boxes = [...document.querySelectorAll(".reply textarea")];
  if (boxes.some((box) => box.value !== box.defaultValue)) event.preventDefault();
});
