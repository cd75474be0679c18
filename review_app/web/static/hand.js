// The cases that this reviewer holds: the one on screen, and those fetched ahead of it.

import { request, reviewUrl } from "./api.js";

const SIZE = 10;
const REFILL_AT = 6;
const MOST_LISTED = 2000;

export class Hand {
  cards = [];
  counts = null;
  problem = null;
  #changes = { skip: new Set(), unskip: new Set(), unskipAll: false };
  // What happened here since the latest request left, which its answer cannot know.
  #meanwhile = [];
  #broughtBack = new Set();
  #asking = false;
  #askAgain = false;

  constructor(benchmark, outbox, onDealt) {
    Object.assign(this, { benchmark, outbox, onDealt });
  }

  // The card on screen has been judged or skipped.
  take(how) {
    const card = this.cards.shift();
    this.#broughtBack.delete(card.case);
    this.#note(card, how, 1);
    if (how === "skipped") this.#move(card, "unskip", "skip");
    if (how === "skipped" || this.cards.length <= REFILL_AT) queueMicrotask(() => this.refill());
  }

  putBack(card, how) {
    this.cards = [card, ...this.cards.filter((other) => other.case !== card.case)];
    this.#broughtBack.add(card.case);
    this.#note(card, how, -1);
    if (how === "skipped") {
      this.#move(card, "skip", "unskip");
      this.refill();
    }
  }

  bringBackSkipped() {
    this.#changes.unskipAll = true;
    this.refill();
  }

  async refill() {
    this.#askAgain = this.#asking;
    if (this.#asking) return;
    this.#asking = true;
    const [changes, had] = [this.#changes, this.cards.slice()];
    this.#changes = { skip: new Set(), unskip: new Set(), unskipAll: false };
    this.#meanwhile = [];
    try {
      this.#merge(await this.#deal(SIZE, had, changes), had);
      this.problem = null;
    } catch (error) {
      this.problem = error.message;
      for (const id of changes.skip) if (!this.#changes.unskip.has(id)) this.#changes.skip.add(id);
      for (const id of changes.unskip) if (!this.#changes.skip.has(id)) this.#changes.unskip.add(id);
    }
    this.#asking = false;
    this.onDealt();
    if (this.#askAgain && !this.problem) this.refill();
  }

  // Lets others have the cases at once, and not only when the reservation lapses.
  release() {
    this.#askAgain = false;
    this.#deal(0, [], this.#changes, { keepalive: true }).catch(() => {});
  }

  #deal(size, had, { skip, unskip, unskipAll }, options) {
    const body = {
      size,
      holding: had.map((card) => card.case),
      known: Object.fromEntries(had.map((card) => [card.case, card.basis])),
      unsaved: this.outbox.unsavedCases(this.benchmark).slice(-MOST_LISTED),
      skip: [...skip],
      unskip: [...unskip],
      unskip_all: unskipAll,
    };
    return request(reviewUrl(this.benchmark, "deal"), body, options);
  }

  #merge({ cases, cards, counts }, had) {
    const known = new Map([...had, ...cards].map((card) => [card.case, card]));
    // What is on screen never changes under the reviewer's hand.
    const staying = this.cards.filter((card, place) => place === 0 || this.#broughtBack.has(card.case));
    const leftOut = new Set([...staying, ...this.#meanwhile.map(({ card }) => card)].map((card) => card.case));
    this.cards = [...staying, ...cases.filter((id) => known.has(id) && !leftOut.has(id)).map((id) => known.get(id))];
    this.counts = counts;
    this.#meanwhile.forEach((change) => this.#recount(change));
  }

  #note(card, how, step) {
    this.#meanwhile.push({ card, how, step });
    this.#recount({ how, step });
  }

  #recount({ how, step }) {
    if (!this.counts) return;
    this.counts.for_you -= step;
    this.counts[how === "skipped" ? "skipped_by_you" : "judged_by_you"] += step;
  }

  #move(card, from, to) {
    this.#changes[from].delete(card.case);
    this.#changes[to].add(card.case);
  }
}
