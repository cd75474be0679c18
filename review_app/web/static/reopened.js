// The row source for one past verdict that the reviewer has reopened to change it.

export class Reopened {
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
