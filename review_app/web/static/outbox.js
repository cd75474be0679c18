// Verdicts on their way to the ledger. Each stays in the browser's storage, under a key of its own so
// that tabs cannot overwrite each other, until the server acknowledges it. Sending one twice is harmless.

import { request, reviewUrl } from "./api.js";

const BATCH = 100;
const RETRY_MS = 1000;
const outboxes = new Map();

export function outboxOf({ workspace, reviewer }) {
  const prefix = `arbiter-outbox ${JSON.stringify([workspace, reviewer])} `;
  if (!outboxes.has(prefix)) outboxes.set(prefix, new Outbox(prefix, workspace, reviewer));
  return outboxes.get(prefix);
}

function newId() {
  // Not randomUUID, which needs HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

class Outbox extends EventTarget {
  entries = new Map();
  problem = null;
  #sending = false;
  #lastStamp = 0;

  constructor(prefix, workspace, reviewer) {
    super();
    Object.assign(this, { prefix, workspace, reviewer });
    addEventListener("beforeunload", (event) => {
      if ([...this.entries.values()].some((entry) => entry.onlyInMemory)) event.preventDefault();
    });
    setInterval(() => this.#send(), RETRY_MS);
    this.#send();
  }

  add(benchmark, fields) {
    const entry = { benchmark, submission: { id: newId(), ...fields } };
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    const key = `${this.prefix}${this.#lastStamp} ${entry.submission.id}`;
    try {
      localStorage.setItem(key, JSON.stringify(entry));
    } catch {
      entry.onlyInMemory = true;
    }
    this.entries.set(key, entry);
    this.#tell("change");
    this.#send();
    return entry.submission.id;
  }

  // The cases whose verdict is still on its way, and not undone.
  unsavedCases(benchmark) {
    const sent = [...this.entries.values()].filter((e) => e.benchmark === benchmark).map((e) => e.submission);
    const undone = new Set(sent.map((submission) => submission.undoes));
    return sent.filter(({ id, verdict }) => verdict && !undone.has(id)).map((submission) => submission.case);
  }

  #takeUpStored() {
    try {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(this.prefix) && !this.entries.has(key)) {
          this.entries.set(key, JSON.parse(localStorage.getItem(key)));
          this.#lastStamp = Math.max(this.#lastStamp, parseInt(key.slice(this.prefix.length)));
        }
      }
    } catch {
      // Storage is switched off. The entries in memory are all there is.
    }
  }

  async #send() {
    if (this.#sending) return;
    this.#takeUpStored();
    if (!this.entries.size) return;
    this.#sending = true;
    // A benchmark that refuses must not hold up the verdicts on another.
    const refusing = new Map();
    for (let batch; (batch = this.#nextBatch(refusing)).length; ) {
      try {
        await this.#deliver(batch);
      } catch (error) {
        refusing.set(batch[0][1].benchmark, error.message);
      }
    }
    this.problem = [...refusing.values()][0] ?? null;
    this.#sending = false;
    this.#tell("change");
  }

  #nextBatch(refusing) {
    const waiting = [...this.entries].filter(([, entry]) => !refusing.has(entry.benchmark));
    waiting.sort(([one], [other]) => (one < other ? -1 : 1));
    return waiting.filter(([, entry]) => entry.benchmark === waiting[0][1].benchmark).slice(0, BATCH);
  }

  async #deliver(batch) {
    const { workspace, reviewer } = this;
    const submissions = batch.map(([, entry]) => entry.submission);
    const url = reviewUrl(batch[0][1].benchmark, "verdicts");
    const { stale } = await request(url, { workspace, reviewer, submissions });
    for (const [key, entry] of batch) {
      this.entries.delete(key);
      if (!entry.onlyInMemory) localStorage.removeItem(key);
    }
    this.#tell("saved", { stale });
  }

  #tell(what, detail) {
    this.dispatchEvent(new CustomEvent(what, { detail }));
  }
}
