// A table of cases. It remembers the chosen line and not its index, so sorting and new lines cannot move the choice.

import { chip, el, fill } from "./dom.js";

const AS_CHIPS = ["machine", "verdict", "final", "ruling"];
const order = new Intl.Collator(undefined, { numeric: true }).compare;

// A penalty that is met counts against the reply, so it takes the colour of its result.
const chipFor = (text, final) =>
  final && { met: "wrong", "not-met": "correct" }[text] === final ? chip(final, `penalty ${text}`) : chip(text.split(" ")[0], text);

export class Table {
  lines = [];
  #body = el("tbody");
  #nodes = new Map();
  #sorted;

  // `sort` is a column's name, with a minus for descending. With `sorted_at`, the desk has more rows, and sorts them there.
  constructor({ columns, sort, sorted_at, labels = {} }, onChoose) {
    Object.assign(this, { columns, onChoose, labels });
    const sorter = (name, title) =>
      sorted_at ? el("a", { href: `${sorted_at}&sort=${sort === name ? "-" : ""}${name}`, title: "Sort" }, title) : el("button", { click: () => this.#sort(name), title: "Sort" }, title);
    this.heads = columns.map(([name, title]) => el("th", { class: `of-${name}` }, sorter(name, title)));
    this.#showSort(sort);
    this.node = el(".scroller.cases", { hidden: "" }, el("table", {}, el("thead", {}, el("tr", {}, this.heads)), this.#body));
  }

  add(lines) {
    for (const line of lines) {
      this.lines.push(line);
      this.#nodes.set(line, this.#body.appendChild(el("tr", { click: () => this.onChoose(line), "data-case": line.case })));
      this.update(line, {});
    }
    this.node.hidden = !this.lines.length;
  }

  update(line, cells) {
    const node = this.#nodes.get(line);
    if (node.firstChild && Object.entries(cells).every(([name, value]) => line[name] === value)) return;
    Object.assign(line, cells);
    fill(node, this.columns.map(([name]) => {
      const text = String(line[name] ?? "");
      const shown = name === "model" ? this.labels[text] : text && AS_CHIPS.includes(name) ? chipFor(text, line.final) : text;
      return el("td", { class: `of-${name}`, title: text }, shown);
    }));
  }

  choose(line) {
    this.#nodes.get(this.chosen)?.removeAttribute("aria-selected");
    const node = this.#nodes.get((this.chosen = line));
    if (!node) return;
    node.ariaSelected = true;
    const [pane, row] = [this.node, node].map((each) => each.getBoundingClientRect());
    const top = pane.top + this.heads[0].offsetHeight;
    this.node.scrollTop += Math.min(0, row.top - top) + Math.max(0, row.bottom - pane.bottom + 1);
  }

  #sort(name) {
    const sign = this.#sorted === name ? -1 : 1;
    this.lines.sort((one, other) => sign * order(String(one[name] ?? ""), String(other[name] ?? "")));
    fill(this.#body, this.lines.map((line) => this.#nodes.get(line)));
    this.#showSort(sign > 0 ? name : `-${name}`);
    this.choose(this.chosen);
  }

  #showSort(sort) {
    this.#sorted = sort;
    this.columns.forEach(([name], at) => (this.heads[at].ariaSort = sort === name ? "ascending" : sort === `-${name}` ? "descending" : null));
  }
}
