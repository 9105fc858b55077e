// Shows how far a slow download has got. `attachment_in_steps` describes what the server sends.

const form = document.getElementById("feedback-files");
const status = form.querySelector("[role=status]");
const bar = form.querySelector("progress");
const NEWLINE = 10;

async function receive(response) {
  const reader = response.body.getReader();
  const chunks = [];
  let line = [];
  let about = {};
  for (let read; !(read = await reader.read()).done; ) {
    let bytes = read.value;
    while (!about.name && bytes.includes(NEWLINE)) {
      const end = bytes.indexOf(NEWLINE);
      about = JSON.parse(await new Blob([...line, bytes.subarray(0, end)]).text());
      [line, bytes] = [[], bytes.subarray(end + 1)];
      if (about.of) Object.assign(bar, { max: about.of, value: about.done });
    }
    (about.name ? chunks : line).push(bytes);
  }
  const file = new File(chunks, about.name, { type: about.type });
  if (file.size !== about.size) throw new Error("The download was cut short.");
  return file;
}

function save(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!bar.hidden) return;
  const action = event.submitter?.getAttribute("formaction") ?? form.action;
  const address = `${action}?${new URLSearchParams(new FormData(form, event.submitter))}`;
  bar.removeAttribute("value");
  bar.hidden = false;
  status.textContent = "Making each student’s pages. Keep this page open.";
  try {
    const response = await fetch(address, { headers: { "X-Progress": "lines" } });
    if (!response.headers.has("X-Progress")) return location.assign(address); // which says why not
    const file = await receive(response);
    save(file);
    status.textContent = `Downloaded ${file.name}.`;
  } catch {
    status.textContent = "The file was not finished. Check your connection, and try again.";
  } finally {
    bar.hidden = true;
  }
});
