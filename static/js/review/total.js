// The total of the scores now chosen, counted as assignments/rubrics/totals.py counts it.

import { byId, on } from "./dom.js";
import { criteria } from "./scoring.js";

const rounded = (number) => Number(number.toFixed(2));

function showTotal() {
  let [points, possible] = [0, 0];
  for (const criterion of criteria) {
    const [minimum, maximum, worth] = ["minimum", "maximum", "worth"].map((name) => Number(criterion.dataset[name]));
    const score = parseFloat(criterion.querySelector("input:checked, input[type=number]")?.value);
    const floor = Math.min(minimum, 0);
    points += (worth * (score - floor)) / (maximum - floor);
    possible += worth;
  }
  byId("total").value = `${Number.isNaN(points) ? "–" : rounded(points)} of ${rounded(possible)}`;
}

if (byId("total")) {
  showTotal();
  on("input", ".criterion", showTotal);
  document.addEventListener("redrawn", showTotal);
}
