// Verdicts on their way to the ledger. Each stays in the browser's storage, under a key of its own so
// that tabs cannot overwrite each other, until the server acknowledges it. Sending one twice is harmless.

import { newId, request, reviewUrl } from "./api.js";

const BATCH = 100;
const RETRY_MS = 1000;
// One verdict may be the cause of these, so its batch is tried a verdict at a time.
const MAY_BE_ONE = [410, 413, 422, 500];
// Sending it again is no use.
const FINAL = [410, 422];
const outboxes = new Map();

export function outboxOf({ workspace, reviewer, revocations }) {
  const prefix = `arbiter-outbox ${JSON.stringify([workspace, reviewer])} `;
  if (!outboxes.has(prefix)) outboxes.set(prefix, new Outbox(prefix, workspace, reviewer));
  return Object.assign(outboxes.get(prefix), { revocations });
}

// Tells of a "change" in what waits, of a batch "delivered", and of one that another tab delivered: "elsewhere".
class Outbox extends EventTarget {
  entries = new Map();
  problem = null;
  // What did not go as the reviewer expects, until they have read it: { id, text }.
  mishaps = [];
  #sending = null;
  #lastStamp = 0;

  constructor(prefix, workspace, reviewer) {
    super();
    Object.assign(this, { prefix, workspace, reviewer });
    addEventListener("beforeunload", (event) => {
      if ([...this.entries.values()].some((entry) => entry.onlyInMemory)) event.preventDefault();
    });
    addEventListener("storage", ({ key, newValue }) => key?.startsWith(prefix) && !newValue && this.#tell("elsewhere"));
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
    // Once the rest of a chord's verdicts are in.
    queueMicrotask(() => this.send());
    return entry.submission.id;
  }

  waiting(benchmark) {
    return [...this.entries.values()].filter((entry) => entry.benchmark === benchmark).map((entry) => entry.submission);
  }

  // Settles when everything that can be delivered has been.
  send() {
    if (this.#sending) return this.#sending;
    this.#takeUpStored();
    if (!this.entries.size) return Promise.resolve();
    return (this.#sending = this.#sendAll().finally(() => {
      this.#sending = null;
      this.#tell("change");
    }));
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

  async #sendAll() {
    // Why a benchmark or a case is passed over this time. Neither holds up the others.
    const stuck = new Map();
    let size = BATCH;
    for (let batch; (batch = this.#nextBatch(stuck, size)).length; ) {
      const [[, first]] = batch;
      try {
        await this.#deliver(batch);
      } catch ({ status, message }) {
        if (!MAY_BE_ONE.includes(status)) stuck.set(first.benchmark, message);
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

  #finish(batch, mishapOf, stale = []) {
    const mishaps = [];
    for (const [key, { name, submission, onlyInMemory }] of batch) {
      this.entries.delete(key);
      if (!onlyInMemory) localStorage.removeItem(key);
      const why = mishapOf(submission);
      if (why) mishaps.push({ id: submission.id, text: `Your ${submission.undoes ? "undo" : submission.ruling ? "ruling" : "verdict"} on ${name ?? "a case"} ${why}` });
    }
    this.mishaps.push(...mishaps);
    this.#tell("delivered", { submissions: batch.map(([, entry]) => entry.submission), failed: mishaps.map(({ id }) => id), stale });
  }

  #tell(what, detail) {
    this.dispatchEvent(new CustomEvent(what, { detail }));
  }
}
