// Copies a link or token that is shown once.

const secret = document.getElementById("secret");

document.getElementById("copy-secret").addEventListener("click", async () => {
  const note = document.getElementById("copied");
  secret.select();
  try {
    await navigator.clipboard.writeText(secret.value);
    note.textContent = "Copied.";
  } catch {
    // Browsers offer no clipboard to a page on plain HTTP.
    note.textContent = "It is selected: copy it with Ctrl-C or ⌘C.";
  }
});
