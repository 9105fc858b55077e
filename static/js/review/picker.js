// Selecting words with no mouse: choose the sentences from a list.

import { byId, on } from "./dom.js";
import { spanOf } from "./offsets.js";
import { select } from "./selecting.js";

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

const field = (picker, name) => picker.querySelector(`[name=${name}]`);

function fill(picker) {
  const sentences = [...segmenter.segment(byId(picker.dataset.picker).textContent)];
  for (const { segment, index } of sentences.filter((sentence) => sentence.segment.trim())) {
    const label = [...segment].slice(0, 80).join("");
    field(picker, "first").add(new Option(label, index));
    field(picker, "last").add(new Option(label, index + segment.length));
  }
}

for (const picker of document.querySelectorAll("[data-picker]")) {
  picker.addEventListener("toggle", () => fill(picker), { once: true });
}

on("input", "[data-picker]", (picker, event) => {
  const [first, last] = [field(picker, "first"), field(picker, "last")];
  if (event.target === first) last.selectedIndex = first.selectedIndex;
  first.selectedIndex = Math.min(first.selectedIndex, last.selectedIndex);
});

on("click", "[data-picker] button", (button) => {
  const picker = button.closest("[data-picker]");
  const paper = byId(picker.dataset.picker);
  const [from, to] = ["first", "last"].map((name) => Number(field(picker, name).value));
  const box = field(picker, "words");
  const words = box.value.trim() || paper.textContent.slice(from, to);
  const at = paper.textContent.slice(0, to).indexOf(words, from);
  box.setCustomValidity(at < 0 ? "Those words are not in the sentences you chose." : "");
  if (!box.reportValidity()) return;
  select(spanOf(paper, at, at + words.length))?.querySelector("button").focus();
});
