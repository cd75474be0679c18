// A sheet's rows, each section under its reference.
//
// A row is { card, given, ruling, skipped, gone, seen }. `given` and `ruling` are { id, verdict, note };
// `gone` says why it no longer wants a verdict.

import { chip, el, fill, plain } from "./dom.js";
import { LABELS } from "./keys.js";
import { renderText } from "./text.js";

const LONG_VALUE = 60;
const WIDEST_CELL = 30;
// A cell of up to this many characters, such as an amount, is never broken over two lines.
const UNBROKEN_CELL = 8;
const OPENING = 150;
const HEADINGS = { criterion: "Is this true of the reply?", figure: "Does the source support the marked figure?", reading: "Could this reply go out as it is?" };

const aside = (text) => el("span.absent", {}, text);

export const isOpen = (row) => !(row.given || row.skipped || row.gone);

export class RowList {
  #nodes = new Map();
  #heads = new Map();

  constructor(rows, typeset, onChoose) {
    Object.assign(this, { rows, typeset });
    const sections = Map.groupBy(rows, ({ card }) => card.section);
    const together = Map.groupBy(rows, ({ card }) => card.group ?? card.case);
    this.node = el(".scroller.rows", { tabindex: 0, scroll: () => this.noteSeen() });
    for (const [name, members] of sections) {
      const head = el("header");
      this.#heads.set(name, head);
      this.#fillHead(members[0].card);
      for (const row of members) {
        const alike = together.get(row.card.group ?? row.card.case);
        const node = el(".row", { click: () => onChoose?.(row), "data-case": row.card.case }, this.#label(row, alike), this.#answer(row.card, alike[0] !== row), el(".state"));
        node.classList.toggle("joined", alike[0] !== row);
        this.#nodes.set(row, node);
      }
      const long = members.some(({ card }) => card.reference_option || [card.answer, card.references[0] ?? []].some((parts) => plain(parts).length > LONG_VALUE));
      const style = members[0].card.line_item && `--columns: ${columnWidths(members.map(({ card }) => card.line_item))}`;
      this.node.append(el(long ? "section.field.long" : "section.field", { style }, head, members.map((row) => this.#nodes.get(row))));
    }
  }

  show(current, picked) {
    for (const [row, node] of this.#nodes) {
      node.classList.toggle("current", row === current);
      node.classList.toggle("picked", picked.includes(row));
      node.classList.toggle("done", !isOpen(row));
      const [tone, words] = stateOf(row);
      if (node.lastChild.textContent !== words) fill(node.lastChild, words && chip(tone, words));
    }
    if (current !== this.current) this.#fillHead(current.card);
    this.current = current;
  }

  // The current row, with as many of those after it as fit.
  bringIntoView() {
    const [pane, row] = [this.node, this.#nodes.get(this.current)].map((node) => node.getBoundingClientRect());
    const after = this.#nodes.get(this.rows[this.rows.indexOf(this.current) + 1])?.getBoundingClientRect() ?? row;
    const top = pane.top + this.#heads.get(this.current.card.section).offsetHeight;
    if (row.top < top || after.bottom > pane.bottom) this.node.scrollTop += row.top - top;
    this.noteSeen();
  }

  noteSeen() {
    const pane = this.node.getBoundingClientRect();
    for (const [row, node] of this.#nodes) {
      if (row.seen) continue;
      const { top, bottom } = node.getBoundingClientRect();
      const under = this.#heads.get(row.card.section).getBoundingClientRect().bottom;
      row.seen = bottom > top && top >= Math.max(under, 0) - 2 && bottom <= Math.min(pane.bottom, innerHeight) + 2;
    }
  }

  #renderText(parts, card) {
    return renderText(parts, this.typeset && card.formulas);
  }

  #value(parts, option, card) {
    // Beside their options' texts, which of two letters differs needs no mark.
    const shown = option ? [el("b.letter", {}, plain(parts)), " ", this.#renderText([[option, ""]], card)] : this.#renderText(parts, card);
    return el(".value.literal", {}, shown);
  }

  // The reference shown first, and its highlights, belong to the current row.
  #fillHead(card) {
    const head = this.#heads.get(card.section);
    if (card.asks !== "answer") return fill(head, el("h2.asks", {}, HEADINGS[card.asks]));
    const [nearest, ...others] = card.references;
    const reference = {
      given: () => [
        this.#value(nearest, card.reference_option, card),
        others.length && el(".others", {}, aside("or "), others.map((other) => el("span.other", {}, this.#renderText(other, card)))),
      ],
      "not-stated": () => aside("Not stated: the model should give no value"),
      none: () => aside("None: use your own judgement"),
    }[card.key]();
    const shown = card.line_item ? [columnNames(card.line_item), cells(card.line_item, "reference", reference)] : reference;
    head.className = card.line_item ? "reference tabled" : "reference";
    fill(head, card.field !== "answer" && el("h2", {}, card.field), el("span.label", {}, "Reference"), el(".content", {}, shown));
  }

  #label(row, alike) {
    if (row.card.asks === "criterion") return null;
    const noun = { answer: "Answer", figure: "Figure", reading: "Reply" }[row.card.asks];
    return el("span.label", {}, alike[0] !== row ? "Same" : noun);
  }

  // A row that repeats the answer above it shows that answer in its own sentence.
  #answer(card, repeats) {
    const sentence = (parts) => parts.length > 0 && el(".sentence", {}, this.#renderText(parts, card));
    const reply = plain(card.reply).trim();
    const content = {
      criterion: () => sentence([[card.criterion, ""]]),
      figure: () => [sentence(card.answer), card.working && el(".working", {}, `It may follow from the source: ${card.working}`)],
      reading: () => sentence([[reply.length > OPENING ? `${reply.slice(0, OPENING).replace(/ \S{0,20}$/, "").toWellFormed()} …` : reply, ""]]),
      answer: () => [
        !card.answer.length && aside(reply ? "See the whole reply" : "The reply is empty"),
        card.answer.length && !(repeats && card.sentence.length) && this.#value(card.answer, !repeats && card.answer_option, card),
        sentence(card.sentence),
      ],
    }[card.asks]();
    if (card.line_item) return el(".content.given", {}, cells(card.line_item, "reply", card.answer.length ? this.#value(card.answer, null, card) : "–"));
    return el(`.content.${card.asks === "answer" ? "given" : "quoted"}`, {}, content);
  }
}

// The columns are the same in every row of a section, so that cells line up.
function columnWidths(lineItems) {
  const longest = (at) => Math.max(...lineItems.flatMap(({ columns, reference, reply }) => [columns, reference, reply].map((row) => row?.[at]?.length ?? 0)));
  return lineItems[0].columns.map((_, at) => `minmax(${Math.min(longest(at), UNBROKEN_CELL) + 1.5}ch, ${Math.min(longest(at), WIDEST_CELL) + 4}fr)`).join(" ");
}

const columnNames = ({ columns, judged }) => el(".cells.names", {}, columns.map((name, at) => el(at === judged ? ".judged-cell" : "div", {}, name)));

// One side of a line item. The judged cell is drawn as any reference or answer is.
function cells(lineItem, side, judgedCell) {
  if (!lineItem[side]) return aside(`The ${side} has no such row`);
  return el(".cells", {}, lineItem[side].map((text, at) => (at === lineItem.judged ? el(".judged-cell", {}, judgedCell) : el("div", {}, text ?? "–"))));
}

function stateOf({ card, given, skipped, gone }) {
  if (given) return [given.verdict, LABELS[card.asks][given.verdict] ?? given.verdict];
  return ["", skipped ? "Skipped" : gone ? "Closed" : ""];
}
