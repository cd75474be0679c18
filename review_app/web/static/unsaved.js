// Asks before the Settings page is left with edits in it. Streamlit tells the server nothing until a form is sent.

const FORMS = "[data-testid=stMain] [data-testid=stForm]";
const CONTROLS = "input, textarea, [data-testid=stMultiSelect]";
const QUESTION = "Your changes to the settings are not saved. Leave this page and lose them?";

const valueOf = (control) => (control.type === "checkbox" ? control.checked : (control.value ?? control.textContent));

export function mount(_root, _component, signal) {
  const opened = new Map();
  const on = (target, name, act) => target?.addEventListener(name, act, { capture: true, signal });
  const isEdited = () => [...opened].some(([control, value]) => control.isConnected && valueOf(control) !== value);
  const stays = () => isEdited() && !confirm(QUESTION);

  // A control's value is noted just before it can first be changed.
  for (const name of ["pointerdown", "keydown", "focusin"]) {
    on(window, name, () => {
      for (const control of document.querySelectorAll(`${FORMS} :is(${CONTROLS})`)) {
        if (!opened.has(control)) opened.set(control, valueOf(control));
      }
    });
  }
  on(window, "click", (event) => {
    const leaves = event.composedPath().some((node) => node.matches?.("a[href^='/']:not([download], [target])"));
    if (!leaves || event.ctrlKey || event.metaKey || event.shiftKey || !stays()) return;
    event.preventDefault();
    event.stopPropagation();
  });
  on(window, "pointerdown", (event) => {
    if (event.target.closest?.(".st-key-corner [data-testid=stSelectbox]") && stays()) event.stopPropagation();
  });
  on(window.navigation, "navigate", (event) => event.navigationType === "traverse" && event.cancelable && stays() && event.preventDefault());
  on(window, "beforeunload", (event) => isEdited() && event.preventDefault());
}
