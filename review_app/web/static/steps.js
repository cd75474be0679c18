// What U takes back: a step is one verdict, one chord or one skip.

import { fetchCard } from "./api.js";
import { nameOf } from "./dom.js";
import { Revisit } from "./revisit.js";

const PATIENCE_MS = 3000;

export class Steps {
  constructor(benchmark, outbox, memory) {
    Object.assign(this, { benchmark, outbox, memory });
  }

  // `change` alters a row, and gives the { id, note } of any verdict that it sent.
  take(deck, rows, change, ms) {
    const changes = rows.map((row) => {
      const before = { [deck.slot]: row[deck.slot] ?? null, skipped: Boolean(row.skipped) };
      const sent = change(row);
      deck.changed(row, before, ms);
      return { case: row.card.case, slot: deck.slot, before, ...sent };
    });
    this.memory.keep({ steps: [...this.memory.kept.steps, { changes, rows: deck.rows, revisited: deck instanceof Revisit }] });
  }

  // A verdict that was not recorded cannot be undone, and a stale one's card must not be shown again.
  delivered({ failed, stale }) {
    for (const step of this.memory.kept.steps) {
      step.outdated ||= step.changes.some(({ id }) => failed.includes(id));
      step.changes = step.changes.filter((change) => !failed.includes(change.id) || stale.includes(change.case));
    }
    this.#keep((step) => step.changes.length);
  }

  // Withdraws nothing unless the case can be shown, and shows it as it is now.
  async takeBack(main) {
    const step = this.memory.kept.steps.at(-1);
    if (!step) throw new Error(main.hasHistory ? "H lists your earlier verdicts." : "No step is left to take back.");
    const cards = await this.#cardsNow(step);
    this.#keep((other) => other !== step);
    const deck = step.revisited ? new Revisit() : main;
    const sheet = [...(step.rows ?? cards.map((card) => ({ card })))];
    const rows = step.changes.map(({ case: id, slot, before, id: undoes, note }) => {
      const row = sheet.find(({ card }) => card.case === id);
      row.card = cards.find((card) => card.case === id) ?? row.card;
      if (undoes) this.outbox.add(this.benchmark, nameOf(row.card), { case: id, undoes, ruling: slot === "ruling" });
      if (note && !before[slot]) this.memory.setDraft(id, note);
      deck.changed(Object.assign(row, before, { gone: null }), undoes ? { [slot]: {} } : { skipped: true });
      return row;
    });
    deck.bringBack(sheet, rows[0]);
    const [{ before, slot }] = step.changes;
    const stands = before[slot] ? `. The earlier "${before[slot].verdict}" stands.` : "";
    return { deck, said: `Undone: ${nameOf(rows[0].card)}${rows.length > 1 ? `, ${rows.length} rows` : ""}${stands}` };
  }

  // None where the desk is away and the cards at hand will do.
  async #cardsNow(step) {
    const atHand = step.rows && !step.outdated;
    try {
      return await Promise.all(step.changes.map((change) => fetchCard(this.benchmark, change.case, atHand ? { patience: PATIENCE_MS } : {})));
    } catch (error) {
      if (error.status === 404) this.#keep((other) => other !== step);
      else if (atHand) return [];
      throw error;
    }
  }

  #keep(wanted) {
    this.memory.keep({ steps: this.memory.kept.steps.filter(wanted) });
  }
}
