// The server counts code points; JavaScript strings count UTF-16 units, two for an emoji.

export const codePoints = (text) => [...text].length;

export const wordsAt = (paper, start, end) => [...paper.textContent].slice(start, end).join("");

const insideWord = (text, at) => at > 0 && /^[\p{L}\p{M}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));

// The span of a paper between two UTF-16 positions, as whole words with no white space around them.
export function spanOf(paper, from, to) {
  const text = paper.textContent;
  if (from === to) return null;
  while (insideWord(text, from)) from -= 1;
  while (insideWord(text, to)) to += 1;
  const chosen = text.slice(from, to);
  const start = codePoints(text.slice(0, from)) + chosen.length - chosen.trimStart().length;
  const end = start + codePoints(chosen.trim());
  return end > start ? { paper, start, end } : null;
}

// A range may run past the paper's ends, as it does after a triple click.
export function spanOfRange(paper, range) {
  const position = (node, offset) => {
    const before = new Range();
    before.setStart(paper, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  };
  const from = position(range.startContainer, range.startOffset);
  return spanOf(paper, from, position(range.endContainer, range.endOffset));
}
