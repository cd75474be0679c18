// Sends requests to the server, and notices when the login has ended.

const TIMEOUT_MS = 20000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// Emits "change" when this browser's login ends or comes back.
export const login = Object.assign(new EventTarget(), { ended: false });

export const reviewUrl = (benchmark, rest) => `/api/review/${encodeURIComponent(benchmark)}/${rest}`;

export async function request(url, body, { timeout = TIMEOUT_MS, ...options } = {}) {
  const sending = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    // Half an emoji, as a cut-off paste leaves, is not valid text for the server.
    body: JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
  };
  const response = await fetch(url, { signal: AbortSignal.timeout(timeout), ...sending, ...options }).catch(() => null);
  const content = await response?.json().catch(() => null);
  if (response && (login.ended ? response.ok : response.status === 401)) {
    Object.assign(login, { ended: !login.ended, remedy: content?.error?.replace("You are not logged in. ", "") });
    login.dispatchEvent(new Event("change"));
  }
  if (response?.ok && content) return content;
  throw new Refusal(response?.status ?? 0, content?.error ?? "The desk does not answer.");
}

export const fetchCard = (benchmark, id, options) => request(reviewUrl(benchmark, `cards/${id}`), null, options);

export function newId() {
  // crypto.randomUUID would need HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
