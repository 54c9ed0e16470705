// Search and paging. Without this script, the page shows everything.
for (const panel of document.querySelectorAll("[data-filter]")) {
  const search = panel.querySelector("[type=search]");
  const more = panel.querySelector("button");
  const page = Number(panel.dataset.page || Infinity);
  const items = [...panel.querySelectorAll("[data-item]")].map((node) => ({
    node,
    text: `${(node.querySelector("summary") ?? node).textContent} ${node.dataset.item}`.toLowerCase(),
  }));
  let limit = page;

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const marks = [...panel.querySelectorAll(":checked")].map((box) => box.value);
    let found = 0;
    for (const { node, text } of items) {
      const matches = words.every((word) => text.includes(word)) && marks.every((mark) => node.classList.contains(mark));
      found += matches;
      node.hidden = !matches || found > limit;
    }
    for (const group of panel.querySelectorAll(".group")) {
      const count = group.querySelectorAll("[data-item]:not([hidden])").length;
      group.hidden = !count;
      group.open ||= Boolean(search.value);
      group.querySelector("summary span").textContent = count.toLocaleString("en");
    }
    panel.querySelector("output").value = `${found.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
    if (more) more.hidden = found <= limit;
  };

  panel.addEventListener("input", () => {
    limit = page;
    apply();
  });
  more?.addEventListener("click", () => {
    limit += 4 * page;
    apply();
  });
  apply();
}

// A link to an entity opens its timeline, even where a search has hidden it.
const reveal = () => {
  const entity = document.getElementById(location.hash.slice(1));
  if (!entity?.matches(".entity")) return;
  for (const node of [entity, entity.parentElement]) Object.assign(node, { open: true, hidden: false });
  entity.scrollIntoView();
  entity.querySelector("summary").focus();
};
addEventListener("hashchange", reveal);
reveal();
