// A control with data-change sends that change. It, or its list item, says what it concerns.

import { on } from "./dom.js";
import { save, saveTyping } from "./saving.js";

function changeOf(control) {
  const { key, start, end } = control.closest("[data-key], [data-start]")?.dataset ?? {};
  return { change: control.dataset.change, key, start, end, value: control.value };
}

on("click", "button[data-change]", (button) => save(changeOf(button)));

on("change", "select[data-change]", (select) => save(changeOf(select)));

on("input", "textarea[data-change]", (box) => saveTyping(changeOf(box)));

on("input", "input[data-change]", (input) => {
  const chosen = input.validity.valid && (input.type !== "radio" || input.checked);
  saveTyping({ ...changeOf(input), value: chosen ? input.value : null });
});
