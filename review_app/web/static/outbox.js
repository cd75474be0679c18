// Verdicts on their way to the ledger. Each stays in the browser's storage, under a key of its own so
// that tabs cannot overwrite each other, until the server acknowledges it. Sending one twice is harmless.

import { newId, request, reviewUrl } from "./api.js";

const BATCH = 100;
const RETRY_MS = 1000;
// A single verdict may cause these statuses, so its batch is retried one verdict at a time.
const RETRY_SINGLY = [410, 413, 422, 500];
// After these statuses, sending the verdict again is no use.
const FINAL = [410, 422];
const outboxes = new Map();

export function outboxOf({ workspace, reviewer, revocations }) {
  const prefix = `arbiter-outbox ${JSON.stringify([workspace, reviewer])} `;
  if (!outboxes.has(prefix)) outboxes.set(prefix, new Outbox(prefix, workspace, reviewer));
  return Object.assign(outboxes.get(prefix), { revocations });
}

// Emits "change" when the waiting verdicts change, "delivered" for a saved batch, and "elsewhere" when another tab saved one.
class Outbox extends EventTarget {
  entries = new Map();
  problem = null;
  // Warnings about verdicts that were not saved or do not count, as { id, text }. They stay until dismissed.
  warnings = [];
  #sending = null;
  #lastStamp = 0;

  constructor(prefix, workspace, reviewer) {
    super();
    Object.assign(this, { prefix, workspace, reviewer });
    addEventListener("beforeunload", (event) => {
      if ([...this.entries.values()].some((entry) => entry.onlyInMemory)) event.preventDefault();
    });
    addEventListener("storage", ({ key, newValue }) => key?.startsWith(prefix) && !newValue && this.#emit("elsewhere"));
    setInterval(() => this.send(), RETRY_MS);
    this.send();
  }

  // `name` is what a message calls the case.
  add(benchmark, name, fields) {
    const entry = { benchmark, name, revocations: this.revocations, submission: { id: newId(), ...fields } };
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    const key = `${this.prefix}${this.#lastStamp} ${entry.submission.id}`;
    try {
      localStorage.setItem(key, JSON.stringify(entry));
    } catch {
      entry.onlyInMemory = true;
    }
    this.entries.set(key, entry);
    // Sending waits a moment, so that the verdicts of one keystroke go in one batch.
    queueMicrotask(() => this.send());
    return entry.submission.id;
  }

  waiting(benchmark) {
    return [...this.entries.values()].filter((entry) => entry.benchmark === benchmark).map((entry) => entry.submission);
  }

  // Returns a promise that resolves when everything that can be delivered has been.
  send() {
    if (this.#sending) return this.#sending;
    this.#loadStored();
    if (!this.entries.size) return Promise.resolve();
    return (this.#sending = this.#sendAll().finally(() => {
      this.#sending = null;
      this.#emit("change");
    }));
  }

  #loadStored() {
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

  async #sendAll() {
    // The error of each benchmark or case that is skipped in this attempt, so that it does not hold up the others.
    const stuck = new Map();
    let size = BATCH;
    for (let batch; (batch = this.#nextBatch(stuck, size)).length; ) {
      const [[, first]] = batch;
      try {
        await this.#deliver(batch);
      } catch ({ status, message }) {
        if (!RETRY_SINGLY.includes(status)) stuck.set(first.benchmark, message);
        else if (batch.length > 1) size = 1;
        else if (!FINAL.includes(status)) stuck.set(first.submission.case, message);
        else this.#finish(batch, () => `was not recorded. ${message}`);
      }
    }
    this.problem = [...stuck.values()][0] ?? null;
  }

  #nextBatch(stuck, size) {
    const waiting = [...this.entries].filter(([, entry]) => !stuck.has(entry.benchmark) && !stuck.has(entry.submission.case));
    waiting.sort(([one], [other]) => (one < other ? -1 : 1));
    const [, first] = waiting[0] ?? [];
    return waiting.filter(([, entry]) => entry.benchmark === first.benchmark && entry.revocations === first.revocations).slice(0, size);
  }

  async #deliver(batch) {
    const { workspace, reviewer } = this;
    const [[, { benchmark, revocations }]] = batch;
    const submissions = batch.map(([, entry]) => entry.submission);
    const { stale, declined } = await request(reviewUrl(benchmark, "verdicts"), { workspace, reviewer, revocations, submissions });
    this.#finish(batch, (sent) => {
      const rival = declined.find(({ id }) => id === sent.id);
      if (rival) return `was not recorded: ${rival.author === reviewer ? "in another tab, you" : rival.author} had ${sent.ruling ? "ruled" : "said"} ${rival.verdict}, and that stands.`;
      return sent.verdict && stale.includes(sent.case) && "is kept but not counted: the question, source or reference had changed.";
    }, stale);
  }

  #finish(batch, warningOf, stale = []) {
    const warnings = [];
    for (const [key, { name, submission, onlyInMemory }] of batch) {
      this.entries.delete(key);
      if (!onlyInMemory) localStorage.removeItem(key);
      const why = warningOf(submission);
      if (why) warnings.push({ id: submission.id, text: `Your ${submission.undoes ? "undo" : submission.ruling ? "ruling" : "verdict"} on ${name ?? "a case"} ${why}` });
    }
    this.warnings.push(...warnings);
    this.#emit("delivered", { submissions: batch.map(([, entry]) => entry.submission), failed: warnings.map(({ id }) => id), stale });
  }

  #emit(what, detail) {
    this.dispatchEvent(new CustomEvent(what, { detail }));
  }
}
