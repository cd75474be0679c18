// The name in the header. It is on every page, so unsent verdicts go out wherever the reviewer is.

import { login, request } from "./api.js";
import { el, fill } from "./dom.js";
import { outboxOf } from "./outbox.js";

const CHECK_MS = 10000;

export function mount(root, { data }, signal) {
  const outbox = outboxOf(data);
  const unsaved = el("span.chip.bad", { hidden: "" });
  const showUnsaved = () => {
    unsaved.hidden = !(outbox.entries.size && outbox.problem);
    unsaved.textContent = `${outbox.entries.size} unsaved`;
  };
  outbox.addEventListener("change", showUnsaved, { signal });
  if (data.logged_in && data.role === "owner") reloadWhenLoggedOut(outbox, signal);
  const name = data.logged_in
    ? el("span.name", { title: `Logged in as ${data.role}` }, data.reviewer)
    : el("button.name", { title: "Your verdicts carry this name. Click to change it.", click: () => rename(data.reviewer, outbox) }, data.reviewer);
  const stay = (event) => outbox.entries.size && (event.preventDefault(), alert("Some verdicts are not saved yet. Log out once they are."));
  fill(root, el(".visitor", {}, unsaved, name, data.logged_in && el("a", { href: "/logout", click: stay }, "Log out")));
}

// Reloads an owner's page once their access has ended. The Review page reports that by itself.
function reloadWhenLoggedOut(outbox, signal) {
  const timer = setInterval(async () => {
    if (document.hidden || outbox.entries.size || location.pathname === "/review") return;
    await request("/manifest.json", null, { cache: "no-store" }).catch(() => {});
    if (login.ended) location.reload();
  }, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

async function rename(current, outbox) {
  if (outbox.entries.size) return alert("Some verdicts are not saved yet. Change the name once they are.");
  const name = prompt("The name that your verdicts carry from now on", current);
  if (name === null || name === current) return;
  await request("/api/name", { name }).then(() => location.reload(), (error) => alert(error.message));
}
