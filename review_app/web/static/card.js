// The evidence on one case.

import { request, reviewUrl } from "./api.js";
import { el, fill, pieces, plain, scrollToMark } from "./dom.js";
import { Viewer } from "./viewer.js";

const LONG_TEXT = 90;
const SCROLL_STEP = 120;
// A table laid out with spaces keeps its columns only in a fixed-width font.
const COLUMN_GAP = /\S {3,}[-($€£]?\d/g;

const panel = (name, title, body, tools = []) =>
  el(`section.panel.${name}`, {}, el("header", {}, el("span.label", {}, title), tools), body);
const prose = (...children) => el(".scroller.literal", {}, ...children);
const aside = (text) => el("span.faint.absent", {}, text);

export class CardView {
  node = el(".card");

  constructor(benchmark) {
    this.benchmark = benchmark;
  }

  show(card) {
    this.card = card;
    this.viewer = card.document?.pages ? new Viewer(this.benchmark, card) : null;
    // The best evidence gets a column to itself.
    const [beside, ...below] = [this.#document(), card.source.length && this.#source(), this.#reply()].filter(Boolean);
    const left = [
      card.notice && el("p.notice.literal", {}, card.notice),
      card.document?.problem && el("p.notice.literal", {}, `${card.document.name}: ${card.document.problem}`),
      this.#question(),
      { answer: () => this.#comparison(), figure: () => this.#figure(), reading: () => null }[card.asks](),
    ];
    fill(this.node, el(".column", {}, left.flat(), below.length && el(".below", {}, below.reverse())), beside && el(".column", {}, beside));
    this.node.classList.toggle("alone", !beside);
    Object.assign(this.node.dataset, { case: card.case, item: card.item, field: card.field });
    this.viewer?.show();
    for (const pane of this.node.querySelectorAll(".scroller.literal")) {
      scrollToMark(pane, "mark.answer", "mark.key", "mark");
    }
  }

  // The keys that move the evidence.
  press(key) {
    const step = { arrowdown: SCROLL_STEP, arrowup: -SCROLL_STEP }[key];
    if (!step) return this.viewer?.press(key);
    const panes = [...this.node.querySelectorAll(".scroller")].reverse();
    panes.find((pane) => pane.scrollHeight > pane.clientHeight)?.scrollBy(0, step);
    return true;
  }

  #question() {
    const { asks, question, item, field } = this.card;
    const asked = {
      answer: question ?? (field === "answer" ? "Is the answer right?" : null),
      figure: "Does the source support the marked figure?",
      reading: "Could this reply go out as it is?",
    }[asks];
    const about = el("span.faint.about", {}, item);
    const named = asks === "answer" && field !== "answer" && el("h2.field", {}, field);
    return el("section.question", {}, el("header", {}, named || el("span.label", {}, "Question"), about), asked && sized(prose(asked), 220));
  }

  #comparison() {
    const { key, references, answer, reply } = this.card;
    const [nearest, ...others] = references;
    const reference = {
      given: () => [
        sized(el(".value", {}, pieces(nearest))),
        others.length && el(".others", {}, aside("or "), others.map((other) => el("span.other", {}, plain(other)))),
      ],
      "not-stated": () => el(".value", {}, aside("Not stated: the model should say so")),
      none: () => el(".value", {}, aside("No key: use your own judgement")),
    }[key]();
    const missing = plain(reply).trim() ? "See the reply" : "The reply is empty";
    const said = sized(el(".value", {}, answer.length ? pieces(answer) : aside(missing)));
    return [panel("reference", "Reference", prose(reference)), panel("given", "Answer", prose(said))];
  }

  #figure() {
    const { answer, working } = this.card;
    return [
      panel("given", "The figure in its sentence", prose(el(".value.long", {}, pieces(answer)))),
      working && panel("reference", "It may follow from the source", prose(working)),
    ];
  }

  #reply() {
    const { reply, answer, asks } = this.card;
    if (asks === "answer" && plain(reply).trim() === plain(answer).trim()) return null;
    return panel("reply", "Whole reply", prose(pieces(reply, () => this.#showWhole())));
  }

  #source() {
    const { source, asks } = this.card;
    const names = asks === "figure" ? { key: "nearest", near: "near" } : { key: "reference", near: "its words", answer: "answer" };
    const text = prose(pieces(source, () => this.#showWhole()));
    text.classList.toggle("aligned", plain(source).match(COLUMN_GAP)?.length >= 3);
    return panel("source", "Source", text, legend(source.map(([, mark]) => mark), names));
  }

  #document() {
    if (!this.viewer) return null;
    const marks = legend(this.card.document.boxes.map((box) => box.mark), { key: "reference", near: "its words", answer: "answer" });
    return panel("document", "Document", this.viewer.pane, el(".tools", {}, marks, this.viewer.tools));
  }

  async #showWhole() {
    const asked = this.card;
    const whole = await request(reviewUrl(this.benchmark, `cards/${asked.case}?whole`)).catch(() => null);
    if (whole?.basis === asked.basis && this.card === asked) this.show(whole);
  }
}

function sized(node, limit = LONG_TEXT) {
  node.classList.toggle("long", node.textContent.length > limit);
  return node;
}

function legend(marks, names) {
  const used = Object.keys(names).filter((mark) => marks.includes(mark));
  return el(".legend", {}, used.map((mark) => el("mark", { class: mark }, names[mark])));
}
