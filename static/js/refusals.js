// Why the server did not take a request, for a page that keeps what was typed.

// `gone` is what to say if the page's subject no longer exists. No response means no connection.
export function whyNot(response, gone) {
  if (!response) return "There is no connection.";
  const signedOut = response.redirected || response.type === "opaqueredirect" || response.status === 403;
  if (signedOut) return "You have been signed out. Sign in again in another tab.";
  if (response.status === 404) return gone;
  return `The server had a problem (error ${response.status}).`;
}
