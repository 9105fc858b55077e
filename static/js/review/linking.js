// Choosing a highlight shows its source sentence, and the reverse. A mark's data-twin names its other half.

import { byId, on } from "./dom.js";
import { isShown, showLayer } from "./layers.js";

const twin = (id) => byId(id)?.dataset.twin;

function choose(ids, reveal, { focus = false } = {}) {
  const chosen = new Set([...ids, ...ids.map(twin)]);
  for (const element of document.querySelectorAll("[data-mark], [data-item]")) {
    element.classList.toggle("chosen", chosen.has(element.dataset.mark ?? element.dataset.item));
  }
  showLayer(reveal?.dataset.layer);
  reveal?.scrollIntoView({ block: "center" });
  if (!focus || !reveal) return;
  if (reveal.matches("mark")) reveal.tabIndex = -1;
  reveal.focus({ preventScroll: true });
}

// Puts a copy of the highlight's list item under the essay, to spare a scroll down to it.
function showItem(id) {
  const item = document.querySelector(`[data-item="${id}"], [data-item="${twin(id)}"]`)?.cloneNode(true);
  item?.removeAttribute("data-item");
  item?.querySelectorAll("[id]").forEach((element) => element.removeAttribute("id"));
  byId("chosen").replaceChildren(item ?? "");
  byId("chosen").hidden = !item;
}

// What has a source comes first where highlights overlap. A sentence may be the source of several.
function chooseAt(mark, options) {
  const under = [];
  for (let each = mark; each; each = each.parentElement.closest("mark")) {
    if (isShown(each) || !each.closest("#essay-text")) under.unshift(each.dataset.mark);
  }
  const linked = under.filter(twin);
  const ids = linked.length ? linked : under;
  showItem(ids.at(-1));
  choose(ids, byId(twin(ids.at(-1))), options);
}

// Goes to the essay's next highlight that is showing, or with -1 to the one before.
export function stepThrough(way) {
  const marks = [...document.querySelectorAll("#essay-text mark[id]")].filter(isShown);
  const at = marks.findIndex((mark) => mark.matches(".chosen"));
  const mark = marks.at((at < 0 ? Math.min(way, 0) : at + way) % marks.length);
  if (!mark) return;
  showItem(mark.id);
  byId(twin(mark.id))?.scrollIntoView({ block: "center" });
  choose([mark.id], mark, { focus: true });
}

// A drag cannot start on a mark that can take the focus, so one can only while the keyboard is on it.
on("focusout", "mark", (mark) => mark.removeAttribute("tabindex"));
on("pointerdown", "[data-paper]", (paper) => paper.querySelector("mark[tabindex]")?.removeAttribute("tabindex"));

on("click", "[data-paper]", (_, event) => {
  if (getSelection().isCollapsed) chooseAt(event.target.closest("mark"));
});

on("keydown", "mark", (mark, event) => {
  if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) chooseAt(mark, { focus: true });
});

on("click", ".findings a[href^='#']", (link, event) => {
  event.preventDefault();
  const id = link.hash.slice(1);
  choose([id], byId(id), { focus: true });
});

document.addEventListener("redrawn", () => {
  if (byId("chosen").contains(document.activeElement)) byId("chosen").closest(".pane").focus();
  showItem();
});
