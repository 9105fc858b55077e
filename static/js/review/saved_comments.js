// Keeping a comment to use again, and putting a kept one into a text box.

import { byId, on, post, workspace } from "./dom.js";

const panelOf = (button) => button.closest("[data-comments-for]");
const boxOf = (button) => byId(panelOf(button).dataset.commentsFor);

async function change(panel, fields, done) {
  const reply = await post(workspace.dataset.savedComments, new URLSearchParams(fields))
    .then((response) => response.json())
    .catch(() => ({ error: "The server did not take that. Try again." }));
  panel.querySelector("[role=status]").textContent = reply.error ?? done;
  if (reply.error) return;
  for (const list of document.querySelectorAll("[data-comments-for] .own")) list.outerHTML = reply.html;
  panel.querySelector("[data-keep]").focus();
}

on("click", "[data-keep]", (button) => change(panelOf(button), { text: boxOf(button).value }, "Kept."));

on("click", "[data-forget]", (button) => {
  change(panelOf(button), { text: button.value, forget: "on" }, "Forgotten.");
});

on("click", "[data-insert]", (button) => {
  const box = boxOf(button);
  box.value = [box.value.trimEnd(), button.value].filter(Boolean).join(" ");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
});
