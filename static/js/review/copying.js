// "Copy feedback", for pasting into Google Classroom or an email.

import { byId, on } from "./dom.js";
import { afterSaving } from "./leaving.js";

async function copy() {
  const box = byId("feedback-text");
  let copied = true;
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    // Browsers offer no clipboard to a page on plain http.
    byId("copy-by-hand").hidden = false;
    box.focus();
    box.select();
    copied = document.execCommand("copy");
  }
  byId("copy-state").textContent = copied
    ? "Copied. It includes a score only once you have confirmed it."
    : "Press Ctrl+C, or ⌘C, to copy the selected text.";
}

on("click", "#copy", () => afterSaving(copy));
