// Walking through a stack of essays by keyboard. Typing a name chooses it, as in any list.

const lists = [...document.querySelectorAll(".to-match select")];

function goTo(list) {
  (list ?? document.getElementById("save-matches")).focus({ preventScroll: Boolean(list) });
  list?.closest(".to-match").scrollIntoView({ block: "start" });
}

for (const [place, list] of lists.entries()) {
  list.addEventListener("keydown", (event) => {
    const same = event.key === "=" && list.querySelector("[value^=same]");
    if (!same && event.key !== "Enter") return;
    event.preventDefault();
    if (same) {
      same.selected = true;
      list.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (event.shiftKey && !same) goTo(lists[Math.max(0, place - 1)]);
    else if (list.value === "new") list.closest(".to-match").querySelector("input").select();
    else goTo(lists[place + 1]);
  });
  list.closest(".to-match").querySelector("input").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // which would save the whole stack half done
    goTo(lists[place + 1]);
  });
}
