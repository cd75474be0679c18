// A table of cases. The choice is a line and never a position, so sorting and new lines cannot move it.

import { chip, el, fill } from "./dom.js";

const AS_CHIPS = ["machine", "verdict", "final", "ruling"];
const order = new Intl.Collator(undefined, { numeric: true }).compare;

export class Table {
  lines = [];
  #body = el("tbody");
  #nodes = new Map();
  #sorted = {};

  constructor(columns, onChoose) {
    Object.assign(this, { columns, onChoose });
    this.heads = columns.map(([name, title]) => el("th", { class: `of-${name}` }, el("button", { click: () => this.#sort(name), title: "Sort these rows" }, title)));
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
      return el("td", { class: `of-${name}`, title: text }, text && AS_CHIPS.includes(name) ? chip(text.split(" ")[0], text) : text);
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
    const sign = this.#sorted.name === name ? -this.#sorted.sign : 1;
    this.#sorted = { name, sign };
    this.lines.sort((one, other) => sign * order(String(one[name] ?? ""), String(other[name] ?? "")));
    fill(this.#body, this.lines.map((line) => this.#nodes.get(line)));
    this.heads.forEach((head, at) => (head.ariaSort = this.columns[at][0] === name ? (sign > 0 ? "ascending" : "descending") : null));
    this.choose(this.chosen);
  }
}
