// Gathers dropped and chosen files, with their paths in any folder, into one ordinary form post.

const form = document.getElementById("upload");
const [filesInput, folderInput] = form.querySelectorAll("[type=file]");
const summary = document.getElementById("chosen");
const send = form.querySelector("button.primary");
const clear = form.querySelector("[type=reset]");
const MOST_BYTES = Number(form.dataset.mostBytes);
const MOST_FILES = Number(form.dataset.mostFiles);
const NAMES_SHOWN = 5;

const chosen = new Map(); // by path, size and date, so that two essay.docx files are both kept
let leftOut = [];

function add(path, file) {
  if (file.size > MOST_BYTES) leftOut.push(`${path} is larger than the limit of ${megabytes(MOST_BYTES)}`);
  else chosen.set(`${path} ${file.size} ${file.lastModified}`, { path, file });
}

function megabytes(bytes) {
  return `${Math.ceil(bytes / 2 ** 20)} MB`;
}

function say(text, className = "") {
  summary.append(Object.assign(document.createElement("p"), { textContent: text, className }));
}

function show() {
  const entries = [...chosen.values()];
  const transfer = new DataTransfer();
  for (const { file } of entries) transfer.items.add(file);
  filesInput.files = transfer.files;
  form.elements.paths.value = JSON.stringify(entries.map(({ path }) => path));

  const bytes = entries.reduce((sum, { file }) => sum + file.size, 0);
  const tooMuch = bytes > MOST_BYTES || entries.length > MOST_FILES;
  const names = entries.slice(0, NAMES_SHOWN).map(({ file }) => file.name);
  if (entries.length > NAMES_SHOWN) names.push(`and ${entries.length - NAMES_SHOWN} more`);
  summary.replaceChildren();
  if (entries.length) say(`${entries.length} ready to upload: ${names.join(", ")}.`);
  for (const problem of leftOut) say(`${problem}, so it is left out.`, "notice warning");
  if (tooMuch) {
    say(`One upload can have ${MOST_FILES} files and ${megabytes(MOST_BYTES)}. Clear the list and send them in smaller groups.`, "notice error");
  }
  send.disabled = tooMuch;
  send.textContent = "Upload";
  clear.hidden = !summary.hasChildNodes();
}

async function addEntry(entry) {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) return add(path, await new Promise((ok, fail) => entry.file(ok, fail)));
    const reader = entry.createReader();
    // A browser gives a folder's entries a hundred at a time.
    for (let some; (some = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) {
      for (const inner of some) await addEntry(inner);
    }
  } catch {
    leftOut.push(`${path} could not be opened`);
  }
}

function take(files) {
  for (const file of files) add(file.webkitRelativePath || file.name, file);
  folderInput.value = "";
  show();
}

for (const input of [filesInput, folderInput]) input.addEventListener("change", () => take(input.files));
take([...filesInput.files, ...folderInput.files]); // chosen before this script had loaded

// The whole page takes the drop: a near miss would make the browser open the file instead.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry?.isDirectory) await addEntry(entry);
    else add(file.name, file);
  }
  show();
});

form.addEventListener("reset", () => {
  chosen.clear();
  leftOut = [];
  show();
});
form.addEventListener("submit", () => {
  show();
  send.disabled = true;
  send.textContent = "Uploading…";
});
