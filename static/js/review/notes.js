// Writing a note on some words of the essay. It is saved as it is typed.

import { byId, on } from "./dom.js";
import { wordsAt } from "./offsets.js";
import { flush } from "./saving.js";
import { takeSelection } from "./selecting.js";

async function open({ start, end }) {
  await flush(); // so that the list holds the latest words of any note already there
  const item = byId("notes").querySelector(`[data-start="${start}"][data-end="${end}"]`);
  const editor = byId("note-editor");
  const box = byId("note");
  Object.assign(box.dataset, { start, end });
  box.value = item?.querySelector("[data-note]").textContent ?? "";
  editor.querySelector("q").textContent = wordsAt(byId("essay-text"), start, end);
  editor.hidden = false;
  box.focus();
}

on("click", "#add-note", (button) => open(takeSelection(button)));

on("click", "[data-edit-note]", (button) => open(button.closest("li").dataset));

on("click", "#note-done", (button) => {
  button.closest(".pane").focus({ preventScroll: true });
  byId("note-editor").hidden = true;
  flush();
});
