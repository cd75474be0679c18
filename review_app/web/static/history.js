// A reviewer's own verdicts, newest first, each leading back to its case.

import { request, reviewUrl } from "./api.js";
import { chip, el, fill, nameOf } from "./dom.js";

export class History {
  #list = el(".pasts");
  #shown = 0;

  constructor(benchmark, onChoose, onClose) {
    Object.assign(this, { benchmark, onChoose });
    const close = el("button.tool", { click: onClose }, "Close");
    const head = el("header", {}, el("h2", {}, "Your verdicts"), el("span.faint", {}, "Choose one to change it."), close);
    this.node = el("aside.history", { hidden: "" }, head, this.#list);
  }

  get isOpen() {
    return !this.node.hidden;
  }

  close() {
    this.node.hidden = true;
  }

  // The promise `saved` resolves when the latest verdicts are in the ledger, or cannot get there.
  async open(saved) {
    fill(this.#list);
    this.node.hidden = false;
    await saved;
    await this.#load(0);
    if (this.isOpen) this.#list.querySelector(".past")?.focus();
  }

  move(step) {
    const focused = this.#list.querySelector(":focus");
    focused?.[step > 0 ? "nextElementSibling" : "previousElementSibling"]?.focus();
  }

  async #load(offset) {
    try {
      const { verdicts, more } = await request(reviewUrl(this.benchmark, `history?offset=${offset}`));
      const earlier = offset ? [...this.#list.querySelectorAll(".past")] : [];
      this.#shown = offset + verdicts.length;
      const further = more && el("button.tool", { click: () => this.#load(this.#shown) }, "Show older");
      const none = !this.#shown && el("p.faint", {}, "You have given no verdict here yet.");
      const rows = verdicts.map((past) => this.#row(past));
      fill(this.#list, earlier, rows, further, none);
      if (offset) rows[0]?.focus();
    } catch (error) {
      fill(this.#list, el("p.notice", {}, error.message));
    }
  }

  #row(past) {
    const time = new Date(past.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return el(
      "button.past",
      { click: () => this.onChoose(past), "data-case": past.case },
      el(".line", {}, chip(past.verdict, past.verdict.replace("bad-key", "bad reference")), past.state !== "counts" && chip("", `not counted: ${past.state.replace("-", " ")}`), el("b", {}, nameOf(past)), el("span.faint.time", {}, time)),
      past.question && past.field === "answer" && el(".line.faint", {}, past.question),
      el(".line", {}, past.answer),
      past.note && el(".line.faint", {}, `Note: ${past.note}`),
    );
  }
}
