// A sheet: the item once, its rows, and the evidence on the current one.

import { request, reviewUrl } from "./api.js";
import { el, fill, plain, scrollToMark } from "./dom.js";
import { RowList } from "./rows.js";
import { renderMarkdown, renderText, renderTurns } from "./text.js";
import { Viewer } from "./viewer.js";

const LONG_QUESTION = 160;
const SCROLL_STEP = 120;
// A table laid out with spaces keeps its columns only in a fixed-width font.
const COLUMN_GAP = /\S {3,}[-($€£]?\d/g;
const MARKS = { key: "reference", near: "its words", answer: "answer" };
// The arrow keys scroll the first of these panes that they can, unless the reviewer has chosen one.
const panesOf = ({ asks, field }) => [...(asks === "criterion" || ["answer", "reading"].includes(field) ? ["reply", "document", "source"] : ["document", "source", "reply"]), "question", "list"];
const isAllInRow = ({ asks, answer, reply }) => asks === "answer" && plain(answer).trim() === plain(reply).trim();

const overflows = (pane) => pane.scrollHeight > pane.clientHeight + 2;

export class SheetView {
  node = el(".card");
  typeset = true;
  #rows = null;
  #card = null;
  #panes = {};
  #scrolled = null;
  #preferred = null;

  constructor(benchmark, onChoose) {
    Object.assign(this, { benchmark, onChoose });
  }

  show(rows, row, picked = []) {
    const opened = rows !== this.#rows;
    if (opened) this.#open(rows);
    this.list.show(row, picked);
    if (!opened && row.card === this.#card) return;
    const card = (this.#card = row.card);
    Object.assign(this.node.dataset, { case: card.case, item: card.item, field: card.field, sheet: card.sheet });
    const notices = [card.notice, card.document?.problem && `${card.document.name}: ${card.document.problem}`];
    fill(this.notices, notices.map((text) => text && el("p.notice.literal", {}, text)));
    // The criteria of one reply have the same evidence, so only the mark in the reply moves.
    const isNew = opened || card.asks !== "criterion";
    this.#fillEvidence(card, isNew);
    if (opened) this.#makeRoomForQuestion();
    this.#bringIntoView(card, isNew);
  }

  toggleRaw() {
    this.typeset = !this.typeset;
    this.#rows = null;
  }

  // The keys that move the evidence.
  press(key) {
    const page = 0.9 * (this.#panes[this.#scrolled]?.body.clientHeight ?? 0);
    const step = { arrowdown: SCROLL_STEP, arrowup: -SCROLL_STEP, pagedown: page, pageup: -page }[key];
    if (step !== undefined) this.#panes[this.#scrolled]?.body.scrollBy(0, step);
    else if (key === "e") this.#giveArrows((names) => (this.#preferred = names[(names.indexOf(this.#scrolled) + 1) % names.length]));
    else return this.viewer?.press(key);
    return true;
  }

  #open(rows) {
    const cards = (this.#rows = rows).map(({ card }) => card);
    const [{ question, item, document, asks, field, formulas }] = cards;
    const ofCriteria = asks === "criterion";
    this.hasTurns = cards.some(({ turns }) => turns.length);
    this.list = new RowList(rows, this.typeset, this.onChoose);
    this.viewer = document?.pages ? new Viewer(this.benchmark, cards[0]) : null;
    this.notices = el(".notices");
    this.#panes = { list: { body: this.list.node, hint: el("span") } };
    const prose = () => el(".scroller.literal", { tabindex: 0 });
    const asked = this.#pane("question", this.hasTurns ? "Conversation" : !question ? "Item" : ofCriteria || asks === "answer" ? "Question" : "Instruction", prose());
    fill(asked.body, renderText([[question ?? "", ""]], this.typeset && formulas));
    fill(asked.tools, el("span.faint.about", {}, rows.length > 1 ? `${item} · ${rows.length} rows` : item));
    asked.node.classList.toggle("long", field !== "answer" || this.hasTurns || question?.length > LONG_QUESTION);
    const source = cards.some((card) => card.source.length) && this.#pane("source", "Source", prose()).node;
    const reply = !cards.every(isAllInRow) && this.#pane("reply", ofCriteria || this.hasTurns ? "Reply under review" : "Whole reply", prose()).node;
    if (ofCriteria) return this.#layOutCriteria(asked.node, source, reply);
    const texts = [source, reply].filter(Boolean);
    const scan = this.viewer && this.#pane("document", "Document", this.viewer.pane).node;
    if (scan) fill(this.#panes.document.tools, el(".legend"), this.viewer.tools);
    this.node.className = `card${scan ? (texts.length ? " with-document" : "") : texts.length ? "" : " alone"}`;
    // A form's text and a reply in JSON have short lines, so they stand side by side.
    this.node.classList.toggle("of-fields", !scan && texts.length > 1 && asks === "answer" && field !== "answer");
    const first = el(".column.first", {}, asked.node, el(".judged", {}, this.notices, this.list.node));
    fill(this.node, first, texts.length && el(".column.texts", {}, texts), scan && el(".column", {}, scan));
  }

  // From left to right: what the model was given, its reply, and the criteria.
  #layOutCriteria(asked, source, reply) {
    const scan = this.viewer && this.#pane("document", "Document", this.viewer.pane).node;
    if (scan) fill(this.#panes.document.tools, el(".legend"), this.viewer.tools);
    fill(this.#panes.reply.tools, el(".legend", {}, el("mark.answer", {}, "nearest passage")));
    const judged = el(".column.first", {}, el(".judged", {}, this.notices, this.list.node));
    const given = (source || scan || this.hasTurns) && el(".column.first", {}, asked, source, scan);
    this.node.className = `card of-criteria${given ? " with-given" : ""}`;
    fill(this.node, given, el(".column.first", {}, !given && asked, reply), judged);
  }

  #pane(name, title, body) {
    const [hint, tools] = [el("span.hint"), el(".tools")];
    const choose = () => this.#giveArrows(() => (this.#preferred = name));
    const node = el(`section.${name}${name === "question" ? "" : ".panel"}`, { pointerdown: choose }, el("header", {}, el("span.label", {}, title), hint, tools), body);
    return (this.#panes[name] = { node, body, hint, tools });
  }

  // A question that does not fit above the rows gets a column of its own, and then a wider one.
  #makeRoomForQuestion() {
    const { node, body } = this.#panes.question;
    if (this.viewer || this.#card.asks === "criterion" || !overflows(body)) return;
    this.node.classList.remove("of-fields");
    this.node.classList.add("with-question");
    this.node.prepend(el(".column", {}, node));
    if (this.hasTurns) return;
    if (overflows(body)) this.node.classList.add("wide");
    // Text that needs scrolling is hard to read in two columns.
    if (overflows(body)) body.classList.add("split");
    if (body.scrollWidth > body.clientWidth + 2 || overflows(body)) body.classList.remove("split");
  }

  #fillEvidence(card, isNew = true) {
    const { question, reply, source, document } = this.#panes;
    const showWhole = () => this.#showWhole(card);
    const isFormatted = this.typeset && card.markdown.length > 0;
    reply?.body.classList.toggle("markdown", isFormatted);
    if (reply) fill(reply.body, isFormatted ? renderMarkdown(card.markdown) : renderText(card.reply, this.typeset && card.formulas, showWhole));
    if (reply && !card.reply.length) fill(reply.body, el("span.absent", {}, "The reply is empty"));
    if (!isNew) return;
    if (this.hasTurns) fill(question.body, renderTurns(card.turns.length ? card.turns : [{ role: "user", content: card.question }]));
    if (source) {
      fill(source.body, renderText(card.source, null, showWhole));
      source.body.classList.toggle("aligned", plain(card.source).match(COLUMN_GAP)?.length >= 3);
      fill(source.tools, legend(card.source.map(([, mark]) => mark), card.asks === "figure" ? { key: "nearest", near: "near" } : MARKS));
    }
    document?.tools.firstChild.replaceWith(legend(card.document.boxes.map((box) => box.mark), MARKS));
  }

  #bringIntoView(card, isNew = true) {
    const { question, reply, source } = this.#panes;
    if (isNew && this.hasTurns) question.body.scrollTop = question.body.scrollHeight;
    this.viewer?.show(card);
    this.list.bringIntoView();
    if (reply) {
      // A criterion with no passage leaves the reply where the reviewer has it.
      if (isNew || reply.body.querySelector("mark")) reply.body.scrollTop = 0;
      // With no answer marked in it, a reply's conclusion is at its end.
      if (!scrollToMark(reply.body, "mark.answer") && card.asks === "answer") reply.body.scrollTop = reply.body.scrollHeight;
    }
    if (source && isNew) {
      source.body.scrollTop = 0;
      scrollToMark(source.body, "mark.answer", "mark.key", "mark");
    }
    this.#giveArrows(() => this.#preferred);
  }

  #giveArrows(choose) {
    const names = panesOf(this.#card).filter((name) => this.#panes[name] && (name === "document" || overflows(this.#panes[name].body)));
    const wish = choose(names);
    this.#scrolled = names.includes(wish) ? wish : names[0];
    const next = names[(names.indexOf(this.#scrolled) + 1) % names.length];
    for (const [name, { hint }] of Object.entries(this.#panes)) {
      const [key, title] = name === this.#scrolled ? ["↑ ↓", "The arrows scroll this"] : name === next ? ["E", "E gives this the arrows"] : [];
      // The sheet has just been measured, and any change would have it laid out again.
      if (hint.textContent !== (key ?? "")) fill(hint, key && el("kbd", { title }, key));
    }
  }

  async #showWhole(card) {
    const whole = await request(reviewUrl(this.benchmark, `cards/${card.case}?whole`)).catch(() => null);
    if (whole?.basis !== card.basis || this.#card !== card) return;
    this.#fillEvidence(Object.assign(card, whole));
    this.#bringIntoView(card);
  }
}

function legend(marks, names) {
  const used = Object.keys(names).filter((mark) => marks.includes(mark));
  return el(".legend", {}, used.map((mark) => el("mark", { class: mark }, names[mark])));
}
