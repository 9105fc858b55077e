// Words selected in the essay or an article, and the tools that act on them.

import { byId, on } from "./dom.js";
import { showLayer } from "./layers.js";
import { spanOfRange, wordsAt } from "./offsets.js";
import { save } from "./saving.js";

let selected = null;
let dragging = false; // the tools wait, or they would cover the words being selected

// Shows the tools for a span, or hides them for null, and returns those that are showing.
export function select(span) {
  selected = span;
  const tools = span && byId(span.paper.dataset.article ? "article-tools" : "essay-tools");
  for (const each of [byId("essay-tools"), byId("article-tools")]) each.hidden = each !== tools;
  if (tools) tools.querySelector("q").textContent = wordsAt(span.paper, span.start, span.end);
  return tools;
}

export function takeSelection(button) {
  const span = selected;
  button.closest(".pane").focus({ preventScroll: true });
  select(null);
  getSelection().removeAllRanges();
  return span;
}

function readSelection() {
  const selection = getSelection();
  const node = selection.anchorNode;
  const paper = (node instanceof Element ? node : node?.parentElement)?.closest("[data-paper]");
  // A selection that ends elsewhere, as on pressing a tool, leaves the tools in place.
  if (paper && !dragging) select(spanOfRange(paper, selection.getRangeAt(0)));
}

document.addEventListener("selectionchange", readSelection);
addEventListener("load", readSelection); // words may have been selected before this script came
on("mousedown", "[data-paper]", (_, event) => (dragging = event.button === 0));
for (const type of ["mouseup", "dragend"]) {
  document.addEventListener(type, () => {
    if (!dragging) return;
    dragging = false;
    readSelection();
  });
}

on("click", "[data-mark-as]", (button) => {
  const { start, end } = takeSelection(button);
  showLayer(button.dataset.shows);
  save({ change: button.dataset.markAs, key: button.dataset.key, start, end });
});

on("click", "[data-source-of]", (button) => {
  const { paper, start, end } = takeSelection(button);
  const source = { article: paper.dataset.article, start, end };
  save({ change: "SetSource", start: button.dataset.start, end: button.dataset.end, source });
});

on("click", "[data-cancel]", takeSelection);
