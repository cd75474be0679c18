// The undo stack. A step is one verdict, one verdict on several rows at once, or one skip.

import { fetchCard } from "./api.js";
import { nameOf } from "./dom.js";
import { Reopened } from "./reopened.js";

const TIMEOUT_MS = 3000;

export class UndoStack {
  constructor(benchmark, outbox, savedState) {
    Object.assign(this, { benchmark, outbox, savedState });
  }

  // `change` alters a row, and gives the { id, note } of any verdict that it sent.
  take(rowSource, rows, change, ms) {
    const changes = rows.map((row) => {
      const before = { [rowSource.slot]: row[rowSource.slot] ?? null, skipped: Boolean(row.skipped) };
      const sent = change(row);
      rowSource.changed(row, before, ms);
      return { case: row.card.case, slot: rowSource.slot, before, ...sent };
    });
    this.savedState.keep({ steps: [...this.savedState.kept.steps, { changes, rows: rowSource.rows, revisited: rowSource instanceof Reopened }] });
  }

  // A verdict that was not recorded cannot be undone, and a stale one's card must not be shown again.
  delivered({ failed, stale }) {
    for (const step of this.savedState.kept.steps) {
      step.outdated ||= step.changes.some(({ id }) => failed.includes(id));
      step.changes = step.changes.filter((change) => !failed.includes(change.id) || stale.includes(change.case));
    }
    this.#keep((step) => step.changes.length);
  }

  // Withdraws nothing unless the case can be shown, and shows it as it is now.
  async takeBack(main) {
    const step = this.savedState.kept.steps.at(-1);
    if (!step) throw new Error(main.hasHistory ? "H lists your earlier verdicts." : "No step is left to take back.");
    const cards = await this.#cardsNow(step);
    this.#keep((other) => other !== step);
    const rowSource = step.revisited ? new Reopened() : main;
    const sheet = [...(step.rows ?? cards.map((card) => ({ card })))];
    const rows = step.changes.map(({ case: id, slot, before, id: undoes, note }) => {
      const row = sheet.find(({ card }) => card.case === id);
      row.card = cards.find((card) => card.case === id) ?? row.card;
      if (undoes) this.outbox.add(this.benchmark, nameOf(row.card), { case: id, undoes, ruling: slot === "ruling" });
      if (note && !before[slot]) this.savedState.setDraft(id, note);
      rowSource.changed(Object.assign(row, before, { gone: null }), undoes ? { [slot]: {} } : { skipped: true });
      return row;
    });
    rowSource.bringBack(sheet, rows[0]);
    const [{ before, slot }] = step.changes;
    const stands = before[slot] ? `. The earlier "${before[slot].verdict}" stands.` : "";
    return { rowSource, said: `Undone: ${nameOf(rows[0].card)}${rows.length > 1 ? `, ${rows.length} rows` : ""}${stands}` };
  }

  // Nothing is fetched if the server is unreachable and the cards already loaded will do.
  async #cardsNow(step) {
    const atHand = step.rows && !step.outdated;
    try {
      return await Promise.all(step.changes.map((change) => fetchCard(this.benchmark, change.case, atHand ? { timeout: TIMEOUT_MS } : {})));
    } catch (error) {
      if (error.status === 404) this.#keep((other) => other !== step);
      else if (atHand) return [];
      throw error;
    }
  }

  #keep(wanted) {
    this.savedState.keep({ steps: this.savedState.kept.steps.filter(wanted) });
  }
}
