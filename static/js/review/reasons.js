// Shows the words that a suggestion's reason points at, without touching the essay's markup.

import { byId, on } from "./dom.js";

// The text node, and the place in it, that lies so many code points into the paper.
function placeOf(paper, offset) {
  const nodes = document.createTreeWalker(paper, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const characters = [...nodes.currentNode.data];
    if (offset <= characters.length) return [nodes.currentNode, characters.slice(0, offset).join("").length];
    offset -= characters.length;
  }
  return [paper, paper.childNodes.length];
}

on("click", "[data-point-start]", ({ dataset }) => {
  const [paper, range] = [byId("essay-text"), new Range()];
  range.setStart(...placeOf(paper, Number(dataset.pointStart)));
  range.setEnd(...placeOf(paper, Number(dataset.pointEnd)));
  CSS.highlights?.set("reason", new Highlight(range));
  const pane = paper.closest(".pane");
  const scroller = pane.scrollHeight > pane.clientHeight ? pane : document.scrollingElement;
  scroller.scrollBy({ top: range.getBoundingClientRect().top - innerHeight / 3 });
});
