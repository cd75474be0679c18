// Requests to the desk.

const PATIENCE_MS = 20000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const reviewUrl = (benchmark, rest) => `/api/review/${encodeURIComponent(benchmark)}/${rest}`;

export async function request(url, body, options = {}) {
  const sending = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    // Half an emoji, as a cut-off paste leaves, is not valid text for the server.
    body: JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
  };
  let response, content;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS), ...sending, ...options });
    content = await response.json();
  } catch {
    throw new Refusal(0, "The desk does not answer.");
  }
  if (!response.ok) throw new Refusal(response.status, content.error);
  return content;
}
