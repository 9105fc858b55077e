// The pages that pass between an LMS's frame and Sourcemark's own tab.

const POLL_MILLISECONDS = 1000;
const MOST_MISSES = 30; // the new tab takes a moment to begin its launch

// An LMS takes a teacher's choice only from its own frame, so the frame waits for it.
async function awaitReply(address, misses = 0) {
  const status = await fetch(address).then((response) => response.status, () => 204);
  if (status === 200) return location.replace(address);
  misses = status === 204 ? 0 : misses + 1;
  if (misses < MOST_MISSES) setTimeout(awaitReply, POLL_MILLISECONDS, address, misses);
}

// The link works once. A middle click opens it too.
const link = document.querySelector("[data-reply]");
for (const opening of ["click", "auxclick"]) {
  link?.addEventListener(opening, () => {
    document.getElementById("unopened").hidden = true;
    document.getElementById("opened").hidden = false;
    awaitReply(link.dataset.reply);
  });
}

document.querySelector("form[data-send]")?.submit();

if (document.querySelector("[data-close]")) window.close();

document.querySelector("[data-registered]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
