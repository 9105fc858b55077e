// Writing a note on some words of the essay, or on a place in its picture. It is saved as it is typed.

import { byId, on } from "./dom.js";
import { wordsAt } from "./offsets.js";
import { flush } from "./saving.js";
import { takeSelection } from "./selecting.js";

// `key` names a pin, and `start` and `end` some words.
export async function openNote({ start, end, key }, place = "this place") {
  await flush(); // so that the list holds the latest words of any note already there
  const item = byId("notes").querySelector(key ? `[data-key="${key}"]` : `[data-start="${start}"][data-end="${end}"]`);
  const editor = byId("note-editor");
  const box = byId("note");
  for (const name of ["start", "end", "key"]) delete box.dataset[name];
  Object.assign(box.dataset, key ? { change: "PinNote", key } : { change: "Note", start, end });
  box.value = item?.querySelector("[data-note]").textContent ?? "";
  editor.querySelector("[data-place]").textContent = key ? place : `“${wordsAt(byId("essay-text"), start, end)}”`;
  editor.hidden = false;
  box.focus({ preventScroll: true });
}

on("click", "#add-note", (button) => openNote(takeSelection(button)));

on("click", "[data-edit-note]", (button) => openNote(button.closest("li").dataset));

on("click", "#note-done", (button) => {
  button.closest(".pane").focus({ preventScroll: true });
  byId("note-editor").hidden = true;
  flush();
});
