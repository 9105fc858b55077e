// Nothing typed is lost on leaving the page.

import { byId, on } from "./dom.js";
import { flush, hasUnsaved } from "./saving.js";

export async function afterSaving(act) {
  if (await flush()) act();
  else byId("trouble").focus();
}

on("click", "a[href]:not([href^='#'], [target], [download])", (link, event) => {
  if (!hasUnsaved() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  afterSaving(() => location.assign(link.href));
});

on("submit", "form", (form, event) => {
  if (!hasUnsaved()) return;
  event.preventDefault();
  // The save may redraw the button, so a stand-in for it is pressed.
  const button = Object.assign(event.submitter.cloneNode(), { hidden: true });
  afterSaving(() => form.requestSubmit(form.appendChild(button)));
});

document.addEventListener("visibilitychange", () => document.hidden && flush());

window.addEventListener("beforeunload", (event) => {
  if (!hasUnsaved()) return;
  flush();
  event.preventDefault();
});

// Back may bring the page out of the browser's memory, as it was before it was confirmed.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
