// The header is a panel with a style sheet of its own.

export { mount } from "./panel.js";
