// Joins highlights to what is said about them. Without this, the links still jump to the text.

const panel = Object.assign(document.createElement("div"), { className: "explanation card", hidden: true });
const lines = Object.assign(document.createElement("ul"), { className: "plain tagged" });
const close = Object.assign(document.createElement("button"), { className: "small", textContent: "Close" });
panel.append(lines, close);
document.querySelector("main").append(panel);

let opener = null;

function choose(feedback, ids) {
  for (const mark of document.querySelectorAll(".feedback [data-mark]")) {
    mark.classList.toggle("chosen", Boolean(feedback?.contains(mark)) && ids.includes(mark.dataset.mark));
  }
  lines.replaceChildren(...ids.map((id) => {
    const line = document.createElement("li");
    const said = feedback.querySelector(`[data-about="${id}"]`).cloneNode(true);
    said.querySelector("h2")?.remove();
    line.append(...said.childNodes);
    return line;
  }));
  panel.hidden = ids.length === 0;
}

function dismiss() {
  choose(null, []);
  opener?.focus();
  opener = null;
}

function marksAround(element) {
  const mark = element.closest("mark:not(.pointer), .pin");
  return mark ? [...marksAround(mark.parentElement), mark.dataset.mark] : [];
}

document.addEventListener("click", (event) => {
  const feedback = event.target.closest(".feedback");
  if (!feedback) return;
  opener = event.target.closest("a.show");
  if (!opener) return choose(feedback, marksAround(event.target));
  event.preventDefault();
  const id = opener.hash.slice(1);
  choose(feedback, [id]);
  const mark = feedback.querySelector(`[data-mark="${id}"]`);
  mark.tabIndex = -1;
  mark.focus({ preventScroll: true });
  mark.scrollIntoView({ block: "center" });
});
close.addEventListener("click", dismiss);
document.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
// The panel must not cover whatever the keyboard moves on to.
document.addEventListener("focusin", (event) => {
  if (!event.target.closest("[data-mark], .explanation")) choose(null, []);
});
