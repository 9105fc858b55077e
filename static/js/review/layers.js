// Which layers of highlights the essay shows: two at most, remembered from essay to essay.

import { on } from "./dom.js";

const AT_ONCE = 2;
const STORED = "review-layers";
const boxes = [...document.querySelectorAll("#layers input")];
const boxOf = (layer) => boxes.find((box) => box.value === layer);

const remembered = JSON.parse(localStorage.getItem(STORED));
let shown = remembered?.every(boxOf) ? remembered : boxes.slice(0, AT_ONCE).map((box) => box.value);

function draw() {
  for (const box of boxes) box.checked = shown.includes(box.value);
}

export const isShown = (mark) => boxOf(mark.dataset.layer)?.checked ?? true;

// The layer that has been on for longest makes way.
export function showLayer(layer) {
  if (boxOf(layer) && !shown.includes(layer)) shown = [...shown, layer].slice(-AT_ONCE);
  draw();
}

on("change", "#layers input", ({ value, checked }) => {
  if (checked) showLayer(value);
  else shown = shown.filter((layer) => layer !== value);
  localStorage.setItem(STORED, JSON.stringify(shown));
});
draw();
