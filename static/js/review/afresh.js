// "Write them afresh", and undoing it.

import { byId, on } from "./dom.js";
import { afterSaving } from "./leaving.js";
import { save } from "./saving.js";

let undo = null;

function offer(change) {
  undo = change;
  byId("rewritten").hidden = !change;
}

on("click", "#afresh", () => afterSaving(() => {
  const putBack = JSON.parse(byId("put-back").value);
  if (!putBack.annotations.length && !putBack.replaces.length) return;
  save({ change: "Restore", value: "advice" });
  offer(putBack);
  byId("undo-afresh").focus();
}));

on("click", "#undo-afresh", () => {
  byId("afresh").focus();
  save(undo);
  offer(null);
});

// Undoing would now replace newer words.
on("input", "[data-change=Strength], [data-change=Step], [data-change=CommentOn]", () => offer(null));
