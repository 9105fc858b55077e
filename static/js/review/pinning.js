// Pinning a note to a place on a page's picture, by pointer or with the arrow keys.

import { on } from "./dom.js";
import { openNote } from "./notes.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const WHOLE = 1000; // a place is in thousandths of the page

const aim = Object.assign(document.createElement("span"), { className: "aim" });
let place = [0, 0];

function aimAt(page, ...to) {
  place = to.map((at) => Math.min(WHOLE, Math.max(0, Math.round(at))));
  [aim.style.left, aim.style.top] = place.map((at) => `${(100 * at) / WHOLE}%`);
  page.append(aim);
}

const write = (page) => openNote({ key: [page.dataset.page, ...place].join(":") }, `page ${page.dataset.number}`);

on("click", "[data-page]", (page, event) => {
  const pin = event.target.closest(".pin");
  if (pin) return document.querySelector(`[data-item="${pin.id}"] [data-edit-note]`).click();
  const box = page.getBoundingClientRect();
  aimAt(page, (WHOLE * (event.clientX - box.left)) / box.width, (WHOLE * (event.clientY - box.top)) / box.height);
  write(page);
});

on("keydown", "[data-page]", (page, event) => {
  const way = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(way || event.key === "Enter")) return;
  event.preventDefault();
  if (aim.parentElement !== page) aimAt(page, WHOLE / 2, WHOLE / 10);
  if (!way) return write(page);
  const step = event.shiftKey ? 100 : 20;
  aimAt(page, place[0] + step * way[0], place[1] + step * way[1]);
  aim.scrollIntoView({ block: "nearest" });
});

on("click", "#note-done", () => aim.remove());
