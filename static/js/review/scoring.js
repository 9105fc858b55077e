// The rubric: choosing each criterion's score, and confirming them all.

import { byId, on } from "./dom.js";
import { confirm, flush } from "./saving.js";

export const criteria = [...document.querySelectorAll(".criterion")];

const control = (criterion) => criterion.querySelector("input:checked, input[type=number]");
const basis = (criterion) => criterion.querySelector(".basis").dataset;
const touched = new Set(); // the criteria whose score the teacher has chosen on this page

// Every score on the criterion's scale, as it would be typed.
export function points(criterion) {
  const [minimum, maximum, step] = ["minimum", "maximum", "step"].map((n) => Number(criterion.dataset[n]));
  const length = Math.round((maximum - minimum) / step) + 1;
  return Array.from({ length }, (_, i) => String(Number((minimum + i * step).toFixed(6))));
}

function show(criterion, score) {
  const input = criterion.querySelector(`input[type=number], input[value="${score}"]`);
  Object.assign(input, input.type === "radio" ? { checked: true } : { value: score });
  return input;
}

// An empty score leaves none chosen. `problem` says why.
export function setScore(criterion, score, problem = "") {
  const input = score ? show(criterion, score) : (control(criterion) ?? criterion.querySelector("input"));
  if (!score) Object.assign(input, input.type === "radio" ? { checked: false } : { value: "" });
  input.dispatchEvent(new Event("input", { bubbles: true }));
  criterion.querySelector(".problem").textContent = problem;
}

// A verdict moves a share of requirements. The choice follows it until the teacher makes their own.
function followSuggestion(criterion) {
  const { suggested, decided } = basis(criterion);
  if (suggested === undefined || decided !== undefined || touched.has(criterion)) return;
  const input = show(criterion, suggested);
  for (const radio of criterion.querySelectorAll("[type=radio]")) {
    radio.parentElement.classList.toggle("suggested", radio === input);
  }
  showLevel(criterion);
}

function showLevel(criterion) {
  const score = parseFloat(control(criterion)?.value);
  const levels = [...criterion.querySelectorAll("[data-at]")];
  const reached = levels.findLast((level) => Number(level.dataset.at) <= score);
  for (const level of levels) level.setAttribute("aria-current", level === reached);
  criterion.querySelector(".level")?.replaceChildren(reached?.lastElementChild.textContent ?? "");
}

let confirming = false;

export const isConfirming = () => confirming;

export async function confirmScores() {
  const inputs = criteria.map((criterion) => criterion.querySelector("input"));
  if (confirming || !inputs.every((input) => input.reportValidity())) return;
  const each = (value) => Object.fromEntries(criteria.map((c) => [c.dataset.key, value(c)]));
  hold(true);
  await flush(); // a verdict on its way may move the suggestion
  const scores = each((criterion) => control(criterion).value);
  if (await confirm({ scores, seen: each((criterion) => basis(criterion).suggested) })) return;
  hold(false);
  byId("trouble").focus();
}

// On a slow network, keys meant for the next essay must not change what is being confirmed.
function hold(on) {
  confirming = on;
  for (const criterion of criteria) criterion.disabled = on;
}

criteria.forEach(showLevel);
on("input", ".criterion", showLevel);
on("input", ".criterion", (criterion) => criterion.querySelector(".problem").replaceChildren());
on("input", ".criterion", (criterion) => touched.add(criterion));
document.addEventListener("redrawn", () => criteria.forEach(followSuggestion));
on("click", "#confirm", confirmScores);
