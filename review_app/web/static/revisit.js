// The deck of one past verdict that is open for change.

export class Revisit {
  via = "history";
  slot = "given";

  constructor(row) {
    this.bringBack([row], row);
  }

  bringBack(rows, row) {
    Object.assign(this, { rows, row });
  }

  changed() {}
}
