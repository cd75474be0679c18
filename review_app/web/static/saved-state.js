// Keeps the undo stack, unsent notes and unsent skips across a reload, where the browser allows storage.

const UNDO_DEPTH = 50;

export class SavedState {
  #drafts = new Map();
  #skips = new Map();

  constructor({ workspace, reviewer, benchmark, list = "queue" }) {
    this.notesKey = `arbiter-note ${JSON.stringify([workspace, reviewer, benchmark])} `;
    this.skipsKey = `arbiter-skip ${JSON.stringify([workspace, reviewer, benchmark])} `;
    this.key = `arbiter-steps ${JSON.stringify([workspace, reviewer, benchmark, list])}`;
    this.kept = { steps: [], typing: false, chosen: null, ...orNull(() => JSON.parse(sessionStorage.getItem(this.key))) };
  }

  keep(changes) {
    Object.assign(this.kept, changes);
    this.kept.steps = this.kept.steps.slice(-UNDO_DEPTH);
    // The rows themselves are fetched again.
    orNull(() => sessionStorage.setItem(this.key, JSON.stringify(this.kept, (name, value) => (name === "rows" ? undefined : value))));
  }

  // A skipped case can stay away for a week, so its note outlives the tab.
  draft(id) {
    return this.#drafts.get(id) ?? orNull(() => localStorage.getItem(this.notesKey + id));
  }

  setDraft(id, text) {
    this.#drafts[text === null ? "delete" : "set"](id, text);
    orNull(() => (text === null ? localStorage.removeItem(this.notesKey + id) : localStorage.setItem(this.notesKey + id, text)));
  }

  // Returns whether each case is skipped, for the changes that the desk has not confirmed.
  unsentSkips() {
    const keys = orNull(() => Object.keys(localStorage).filter((key) => key.startsWith(this.skipsKey))) ?? [];
    return new Map([...this.#skips, ...keys.map((key) => [key.slice(this.skipsKey.length), localStorage.getItem(key) === "true"])]);
  }

  // With null, the desk has confirmed it.
  setSkip(id, skipped) {
    this.#skips[skipped === null ? "delete" : "set"](id, skipped);
    orNull(() => (skipped === null ? localStorage.removeItem(this.skipsKey + id) : localStorage.setItem(this.skipsKey + id, skipped)));
  }
}

function orNull(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
