// Marking from the keyboard. Single keys work only outside text boxes, and can be turned off.

import { byId, on, workspace } from "./dom.js";
import { stepThrough } from "./linking.js";
import { confirmScores, criteria, isConfirming, points, setScore } from "./scoring.js";

const PAUSE_MILLISECONDS = 1200; // keys closer together than this belong together
const KEYS = {
  c: confirmScores,
  j: () => stepThrough(1),
  k: () => stepThrough(-1),
  n: () => byId("next")?.click(),
  p: () => byId("previous")?.click(),
  w: () => byId("comment").focus(),
};

const singleKeys = "shortcuts" in workspace.dataset;
let active = 0; // the criterion that `typed` is for
let typed = ""; // grows, however slowly it is typed, for as long as it can still become a score
let refused = false;
let lastKeyAt = 0;

const beginning = (text) => points(criteria[active]).filter((point) => point.startsWith(text));

function activate(index) {
  [active, typed, refused] = [index % criteria.length, "", false];
  showNext(active);
}

function showNext(index) {
  if (!singleKeys || criteria.length === 1) return;
  criteria.forEach((criterion, i) => criterion.classList.toggle("active", i === index % criteria.length));
}

function typeScore(key) {
  const paused = performance.now() - lastKeyAt > PAUSE_MILLISECONDS;
  lastKeyAt = performance.now();
  if (refused && paused) activate(active);
  const whole = points(criteria[active]).includes(typed);
  const another = key !== "." && (paused || active < criteria.length - 1);
  if (!refused && whole && another && !beginning(typed + key).length) activate(active + 1);
  typed += key;
  const possible = beginning(typed);
  refused = !possible.length;
  criteria[active].scrollIntoView({ block: "nearest" });
  // What is not a score leaves none chosen, so that `c` cannot confirm a part of it.
  setScore(criteria[active], possible.includes(typed) ? typed : "", refused ? `${typed} is not on this scale.` : "");
  showNext(possible.length === 1 && possible[0] === typed ? active + 1 : active);
}

function retype() {
  setScore(criteria[active], "");
  activate(active);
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
  else if (isConfirming()) return;
  else if (Object.hasOwn(KEYS, key)) KEYS[key]();
  else if (/^[\d.-]$/.test(key) && !inNumber) typeScore(key);
  else if (key === " " && typed && !inNumber) activate(active + 1);
  else if (key === "backspace" && typed && !inNumber) retype();
  else return;
  event.preventDefault();
});

on("focusin", ".criterion", (criterion) => activate(criteria.indexOf(criterion)));
activate(0);
