// The row source of the Answers and Disputes pages: a table, with the chosen case and its verdicts below it.

import { fetchCard, request } from "./api.js";
import { chip, count, el, fill, message, nameOf } from "./dom.js";
import { LABELS } from "./keys.js";
import { Table } from "./table.js";
import { prefetchDocument } from "./viewer.js";

const POLL_MS = 5000;
const CARDS_KEPT = 30;
const WHY_NOT = {
  stale: "it is stale, since the question, source or reference has changed.",
  replaced: "a later one replaced it.",
  overruled: "an owner overruled it.",
  "set-aside": "their verdicts are set aside.",
};

// A figure's field is its place in the reply, which tells a person nothing.
const fieldName = (field) => (field === "answer" ? "" : field.replace(/^figure@\d+$/, "figure"));
// On a figure or a whole reply, the buttons have words of their own.
const wordFor = (field, verdict) => (["figure", "reading"].includes(fieldName(field)) && LABELS[fieldName(field)][verdict]) || verdict;

export class List {
  via = "pick";
  rows = [];
  row = null;
  problem = null;
  status = el(".progress");
  below = el(".standing");
  #standings = new Map();
  #cards = new Map();
  // The delivered verdicts whose effect the page has not yet reported.
  #toReport = [];
  #changedMeanwhile = new Set();
  #warnedOf = null;
  #askedAt = 0;
  #asking = false;
  #askAgain = false;
  #loaded = false;
  #more = 0;

  constructor(data, outbox, onChange, page) {
    Object.assign(this, { data, outbox, onChange, page, ofDisputes: data.list === "disputes" });
    this.slot = this.ofDisputes || data.ruling ? "ruling" : "given";
    if (!this.ofDisputes) this.toggleRuling = () => (this.slot = this.slot === "ruling" ? "given" : "ruling");
    this.table = new Table(data, (line) => this.#open(line));
    this.table.add(data.rows ?? []);
    this.above = this.table.node;
  }

  tick() {
    if (!document.hidden && (this.problem || Date.now() - this.#askedAt > POLL_MS)) this.refresh();
  }

  step(by) {
    const line = this.table.lines[this.table.lines.indexOf(this.table.chosen) + by];
    if (line) this.#open(line);
  }

  advance() {
    if (this.ofDisputes) this.#open(this.#nextDispute());
    else this.step(1);
  }

  changed(row) {
    this.#changedMeanwhile.add(row.card.case);
    const standing = this.#standings.get(row.card.case);
    if (!standing) return;
    if ("given" in row) standing.own = row.given;
    if ("ruling" in row) standing.ruling = row.ruling;
    this.#showStanding(standing);
  }

  bringBack(rows, row) {
    this.table.choose(this.table.lines.find((line) => line.case === row.card.case));
    Object.assign(this, { rows, row });
  }

  // Returns the reason why this keystroke should record nothing, if there is one.
  objection(row, verdict, note) {
    const standing = row[this.slot];
    if (!standing) return null;
    if (standing.reviewer === this.data.reviewer) {
      const noun = this.slot === "ruling" ? "ruling" : "verdict";
      return standing.verdict === verdict && standing.note === note && `Nothing new to store: your ${noun} on ${nameOf(row.card)} is already ${verdict}.`;
    }
    const warning = `${standing.id} ${verdict}`;
    if (this.#warnedOf === warning) return null;
    this.#warnedOf = warning;
    return `${standing.reviewer} has ruled ${standing.verdict} on ${nameOf(row.card)}. The same key again replaces that.`;
  }

  delivered({ submissions, failed }) {
    this.#toReport.push(...submissions.filter(({ id, verdict }) => verdict && !failed.includes(id)));
    if (failed.length) this.page.say("", "");
    this.refresh();
  }

  async refresh() {
    this.#askAgain = this.#asking;
    if (this.#asking || this.stopped) return;
    this.#asking = true;
    this.#askedAt = Date.now();
    const [unsent, reported] = [this.outbox.waiting(this.data.benchmark), [...this.#toReport]];
    this.#changedMeanwhile = new Set(unsent.map((sent) => sent.case));
    try {
      if (this.ofDisputes) await this.#followDisputes();
      const cases = [...new Set([...this.table.lines, ...this.rows.map(({ card }) => card)].map((each) => each.case))];
      for (const standing of await request(this.#url("standings"), { cases })) this.#learn(standing);
      this.#toReport = this.#toReport.filter((sent) => !reported.includes(sent));
      if (reported.length) this.#report(reported.at(-1));
      this.problem = null;
      if (!this.row) await this.#open(this.table.chosen ?? this.#first());
      this.#loaded = true;
    } catch (error) {
      this.problem = error.message;
    }
    this.#asking = false;
    this.onChange();
    if (this.#askAgain && !this.problem) this.refresh();
  }

  render() {
    const { lines, chosen } = this.table;
    const waiting = lines.filter((line) => this.#waits(line)).length + this.#more;
    const tally = this.ofDisputes ? `${count(waiting, "case")} to rule on` : `${lines.length < this.data.total ? `${lines.length} of ` : ""}${count(this.data.total, "answer")}`;
    fill(this.status, el("h1", {}, this.ofDisputes ? "Disputes" : "Answers"), el("span.faint", {}, this.#loaded && `${tally}${lines.length > 1 ? " · J and K move" : ""}`));
    const standing = this.row && this.#standings.get(this.row.card.case);
    const word = (verdict) => wordFor(this.row.card.field, verdict);
    const said = (given, verb) => el("span.opinion", {}, el("b", {}, given.reviewer), ` ${verb} `, chip(given.verdict, word(given.verdict)), given.note && ` ${given.note}`);
    const lapsed = ({ reviewer, verdict, state }) => el("span.uncounted.faint", {}, `${reviewer}'s “${word(verdict)}” does not count: ${WHY_NOT[state]}`);
    const parts = standing && [
      chosen?.model && el("span.opinion", {}, el("b", {}, `${chosen.model} on ${chosen.item}`), ": the scorer said ", chip(chosen.machine, chosen.machine), ` (${chosen.rule}). ${chosen.explanation}${chosen.reason ? ` Queued as ${chosen.reason}.` : ""}`),
      standing.opinions.map((opinion) => said(opinion, "said")),
      standing.ruling && said(standing.ruling, "ruled"),
      standing.uncounted.map(lapsed),
      standing.advice.map((opinion) => said(opinion, "advised")),
      standing.opinions.some(({ verdict }) => verdict === "bad-key") && el("a", { href: `${this.data.references}&${new URLSearchParams({ item: this.row.card.item, field: this.row.card.field })}` }, "If the reference is wrong, mend it for every model"),
    ];
    const next = el("div", {}, parts);
    if (next.textContent !== this.below.textContent) fill(this.below, [...next.childNodes]);
  }

  empty() {
    if (this.problem) return message("The case could not be fetched", `${this.problem} This page keeps trying.`);
    if (!this.#loaded || this.table.chosen) return message("", "Fetching the case…");
    if (this.outbox.entries.size) return message("", this.outbox.problem ? "Your rulings are not saved yet. This page keeps trying." : "Saving…");
    return message("No case waits for a ruling", "Cases come here when reviewers differ, are unsure, or doubt the reference.");
  }

  #url(rest) {
    return `/api/cases/${encodeURIComponent(this.data.benchmark)}/${rest}`;
  }

  // New disputes join at the end, and ruled ones stay, so nothing moves.
  async #followDisputes() {
    const { rows, more } = await request(this.#url("disputes"));
    const listed = new Set(this.table.lines.map((line) => line.case));
    this.table.add(rows.filter((line) => !listed.has(line.case)).map((line) => ({ ...line, field: fieldName(line.field) })));
    this.#more = more;
  }

  #waits(line) {
    const standing = this.#standings.get(line.case);
    return standing && !standing.ruling && (standing.final === "undecided" || this.#changedMeanwhile.has(line.case));
  }

  #nextDispute() {
    const { lines, chosen } = this.table;
    return [...lines.slice(lines.indexOf(chosen) + 1), ...lines].find((line) => this.#waits(line));
  }

  #first() {
    const { lines } = this.table;
    const remembered = this.#loaded ? null : lines.find((line) => line.case === this.page.savedState.kept.chosen);
    return remembered ?? (this.ofDisputes ? this.#nextDispute() : lines[0]);
  }

  async #open(line) {
    this.table.choose(line);
    Object.assign(this, { rows: [], row: null });
    this.#warnedOf = null;
    if (!line) return;
    this.page.savedState.keep({ chosen: line.case });
    const standing = this.#standings.get(line.case);
    try {
      if (!this.#isFresh(line)) {
        this.onChange();
        await this.#fetch(line);
      }
      // Until the case's verdicts are known, a keystroke could replace a ruling by accident.
      if (this.table.chosen !== line || this.row || !standing) return;
      this.row = { card: this.#cards.get(line.case), given: standing.own, ruling: standing.ruling };
      this.rows = [this.row];
    } catch (error) {
      this.problem = error.message;
    }
    this.onChange();
    const next = this.table.lines[this.table.lines.indexOf(line) + 1];
    if (next && !this.#isFresh(next)) this.#fetch(next).catch(() => {});
  }

  #isFresh(line) {
    return this.#cards.has(line.case) && this.#cards.get(line.case).basis === this.#standings.get(line.case)?.basis;
  }

  async #fetch(line) {
    const card = await fetchCard(this.data.benchmark, line.case);
    this.#cards.delete(line.case);
    this.#cards.set(line.case, card);
    if (this.#cards.size > CARDS_KEPT) this.#cards.delete(this.#cards.keys().next().value);
    prefetchDocument(this.data.benchmark, card);
  }

  #learn(standing) {
    if (this.#changedMeanwhile.has(standing.case)) return;
    const [before, { ruling }] = [this.#standings.get(standing.case)?.ruling, standing];
    const line = this.table.lines.find((each) => each.case === standing.case);
    const declined = this.outbox.warnings.some(({ id }) => id === before?.id);
    if (before?.reviewer === this.data.reviewer && ruling && ruling.reviewer !== before.reviewer && !declined) {
      this.outbox.warnings.push({ text: `${ruling.reviewer} has replaced your ruling on ${nameOf(line ?? this.row.card)} with ${ruling.verdict}.` });
    }
    this.#standings.set(standing.case, standing);
    this.#showStanding(standing);
    if (this.row?.card.case !== standing.case) return;
    const gone = standing.basis !== this.row.card.basis && "Its question, source or reference has changed.";
    Object.assign(this.row, { given: standing.own, ruling, gone });
  }

  #showStanding({ case: id, verdict, final, opinions, ruling, uncounted }) {
    for (const line of this.table.lines.filter((each) => each.case === id)) {
      this.table.update(line, {
        verdict: verdict ?? uncounted.at(-1)?.state.replace("-", " "),
        final: final ?? (line.machine === "needs-review" ? "undecided" : line.machine),
        said: opinions.map((opinion) => `${opinion.reviewer}: ${wordFor(line.field, opinion.verdict)}`).join(", "),
        ruling: ruling && `${wordFor(line.field, ruling.verdict)} · ${ruling.reviewer}`,
      });
    }
  }

  #report({ case: id, verdict, ruling: isRuling, id: sent }) {
    const line = this.table.lines.find((each) => each.case === id);
    const { ruling, own, final, opinions } = this.#standings.get(id) ?? {};
    if (!line || (isRuling ? ruling : own)?.id !== sent) return;
    const stored = `${isRuling ? "Ruled" : "Recorded"} ${verdict} on ${nameOf(line)}${line.model ? ` by ${line.model}` : ""}`;
    if (isRuling) this.page.say(verdict, `${stored}.`);
    else if (ruling) this.page.say("doubt", `${stored}, but ${ruling.reviewer}'s ruling stands: it stays ${final}.`);
    else if (!opinions.some((opinion) => opinion.id === sent)) this.page.say("doubt", `${stored}, but your verdicts are set aside.`);
    else if (final === "undecided") this.page.say("doubt", `${stored}. It is ${opinions.length > 1 ? "disputed" : "undecided"}, and waits for a ruling.`);
    else this.page.say(verdict, `${stored}. It now counts as ${final}.`);
  }
}
