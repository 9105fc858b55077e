// Marking from the keyboard. Single keys work only outside text boxes, and can be turned off.

import { byId, on, workspace } from "./dom.js";
import { confirmScores, criteria, points, setScore } from "./scoring.js";

const PAUSE_MILLISECONDS = 1200; // a longer pause ends a score such as 2.5 or 85
const KEYS = {
  c: confirmScores,
  n: () => byId("next")?.click(),
  p: () => byId("previous")?.click(),
  w: () => byId("comment").focus(),
};

const singleKeys = "shortcuts" in workspace.dataset;
let active = 0; // the criterion that the next number scores
let typed = "";
let pause;

function activate(index) {
  clearTimeout(pause);
  [active, typed] = [index % criteria.length, ""];
  if (!singleKeys || criteria.length === 1) return;
  criteria.forEach((criterion, i) => criterion.classList.toggle("active", i === active));
}

function typeScore(key) {
  const beginning = (text) => points(criteria[active]).filter((point) => point.startsWith(text));
  if (typed && !beginning(typed + key).length) activate(active + 1);
  const possible = beginning(typed + key);
  if (!possible.length) return;
  typed += key;
  criteria[active].scrollIntoView({ block: "nearest" });
  if (possible.includes(typed)) setScore(criteria[active], typed);
  clearTimeout(pause);
  if (possible.length === 1 && possible[0] === typed) activate(active + 1);
  else pause = setTimeout(() => activate(active + 1), PAUSE_MILLISECONDS);
}

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.isComposing) return; // a held key must not confirm a run of essays
  const modified = event.ctrlKey || event.metaKey;
  const writing = event.target.matches("textarea, select, input[name=words]");
  const inNumber = event.target.matches("input[type=number]");
  const key = event.key.toLowerCase().replace(",", ".");
  if (key === "enter" && modified) confirmScores();
  else if (key === "escape" && (writing || inNumber)) event.target.blur();
  else if (!singleKeys || writing || modified || event.altKey) return;
  else if (Object.hasOwn(KEYS, key)) KEYS[key]();
  else if (/^[\d.-]$/.test(key) && !inNumber) typeScore(key);
  else return;
  event.preventDefault();
});

on("focusin", ".criterion", (criterion) => activate(criteria.indexOf(criterion)));
activate(0);
