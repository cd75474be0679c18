// The Review page.

import { followLinks } from "./dom.js";
import { Queue } from "./queue.js";
import { Judging } from "./judging.js";

export function mount(root, component, signal) {
  followLinks(root, component);
  new Judging(root, component.data, signal, Queue);
}
