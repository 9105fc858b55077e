// As plain text, a table copied from Word loses its merged cells and splits at every paragraph.
// The clipboard's HTML keeps both, so the box gets that as quoted, tab-separated text.

function cellsOf(table) {
  const rows = [...table.rows].map(() => []);
  [...table.rows].forEach((row, top) => {
    for (const cell of row.cells) {
      for (const end of cell.querySelectorAll("p, li, div, br")) end.after("\u2028");
      const text = cell.textContent.replace(/[^\S\u2028]+/g, " ").replaceAll("\u2028", "\n").trim();
      let left = 0;
      while (rows[top][left] !== undefined) left++;
      for (const covered of rows.slice(top, top + (cell.rowSpan || 1))) {
        for (let across = 0; across < cell.colSpan; across++) covered[left + across] = text;
      }
    }
  });
  return rows;
}

export function pasteTable(event) {
  const page = new DOMParser().parseFromString(event.clipboardData.getData("text/html"), "text/html");
  const tables = [...page.querySelectorAll("table:not(:has(table))")];
  if (tables.length !== 1) return;
  event.preventDefault();
  const quoted = (text = "") => (/["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = cellsOf(tables[0]).map((row) => Array.from(row, quoted).join("\t"));
  event.target.setRangeText(lines.join("\n"), event.target.selectionStart, event.target.selectionEnd, "end");
}
