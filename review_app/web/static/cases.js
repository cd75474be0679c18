// The Answers and Disputes pages.

import { followLinks } from "./dom.js";
import { List } from "./list.js";
import { Judging } from "./judging.js";

export function mount(root, component, signal) {
  followLinks(root, component);
  new Judging(root, component.data, signal, List);
}
