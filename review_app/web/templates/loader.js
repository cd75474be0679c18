// Streamlit calls this again at each rerun. The module starts afresh only when its data has changed.
export default function (component) {
  const host = component.parentElement;
  const signature = JSON.stringify(component.data);
  if (host.mounted?.signature !== signature || host.mounted.stop.signal.aborted) {
    host.mounted?.stop.abort();
    const stop = new AbortController();
    host.mounted = { signature, stop };
    import(`${location.origin}/desk/{{ module }}.js`).then(({ mount }) => {
      if (stop.signal.aborted) return;
      const root = document.createElement("div");
      if (host.root) host.root.replaceWith(root);
      else host.append(root);
      host.root = root;
      mount(root, component, stop.signal);
    });
  }
  return () => host.mounted.stop.abort();
}
