// Redraws the parts of the page that a save changed. Highlights are drawn only by the server.

import { byId, workspace } from "./dom.js";

// Each part as the server last sent it.
const drawn = new Map([...workspace.querySelectorAll("[id]")].map((part) => [part.id, part.outerHTML]));

export function redraw(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const fresh of template.content.children) {
    const region = byId(fresh.id);
    const focus = region?.contains(document.activeElement) ? document.activeElement : null;
    if (!region || focus?.matches("textarea:not([readonly])")) continue;
    // Leaving an unchanged region alone keeps a selection or a click that is under way in it.
    if (!region.querySelector("textarea") && drawn.get(fresh.id) === fresh.outerHTML) continue;
    drawn.set(fresh.id, fresh.outerHTML);
    const copy = document.importNode(fresh, true);
    if (region.open) copy.open = true;
    for (const { id } of region.querySelectorAll("details[open][id]")) copy.querySelector(`#${id}`)?.setAttribute("open", "");
    region.replaceWith(copy);
    if (focus) refocus(focus, copy);
  }
  document.dispatchEvent(new Event("redrawn"));
}

function refocus(previous, region) {
  if (!region.hidden) region.tabIndex = -1;
  const fallback = region.hidden ? region.closest(".pane") : region;
  (byId(previous.id) ?? fallback).focus({ preventScroll: true });
}
