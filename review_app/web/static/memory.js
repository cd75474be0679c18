// What survives a reload, where the browser allows storage: the steps that U takes back, and unsent notes.

const UNDO_DEPTH = 50;

export class Memory {
  #drafts = new Map();

  constructor({ workspace, reviewer, benchmark, list = "queue" }) {
    this.notesKey = `arbiter-note ${JSON.stringify([workspace, reviewer, benchmark])} `;
    this.key = `arbiter-steps ${JSON.stringify([workspace, reviewer, benchmark, list])}`;
    this.kept = { steps: [], typing: false, chosen: null, ...tried(() => JSON.parse(sessionStorage.getItem(this.key))) };
  }

  keep(changes) {
    Object.assign(this.kept, changes);
    this.kept.steps = this.kept.steps.slice(-UNDO_DEPTH);
    // The rows themselves are fetched again.
    tried(() => sessionStorage.setItem(this.key, JSON.stringify(this.kept, (name, value) => (name === "rows" ? undefined : value))));
  }

  // A skipped case can stay away for a week, so its note outlives the tab.
  draft(id) {
    return this.#drafts.get(id) ?? tried(() => localStorage.getItem(this.notesKey + id));
  }

  setDraft(id, text) {
    this.#drafts[text === null ? "delete" : "set"](id, text);
    tried(() => (text === null ? localStorage.removeItem(this.notesKey + id) : localStorage.setItem(this.notesKey + id, text)));
  }
}

function tried(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
