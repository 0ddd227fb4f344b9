// Search, filters and theme. Without this script a page shows everything.
//
// A `.list` holds `.item`s. Those marked `.extra` wait behind a button, and a search shows the first
// matches wherever they are. A list's `summary` counts as part of each of its items.
"use strict";

const root = document.documentElement;
root.classList.add("js");

const matchesShown = 25;
const printedWhole = 60;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// `textContent` would run cells and labels together.
function wordsOf(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const parts = [];
  while (texts.nextNode()) parts.push(texts.currentNode.data);
  return parts.join(" ").toLowerCase();
}

// Every word must occur; one in quotes must be a whole name.
function testsFor(query) {
  return [...query.toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, whole]) => {
    if (!whole) return (text) => text.includes(word);
    const pattern = new RegExp(`(?<![\\w-])${whole.replace(/[^\w\s]/g, "\\$&")}(?![\\w-])`);
    return (text) => pattern.test(text);
  });
}

class List {
  constructor(element, changed) {
    this.element = element;
    this.items = all(".item", element).map((node) => ({ node, extra: node.matches(".extra") }));
    this.heading = element.querySelector(":scope > summary");
    this.wasOpen = element.open;
    this.whole = false;
    this.button = Object.assign(document.createElement("button"), { className: "more", hidden: true });
    this.button.addEventListener("click", () => {
      this.whole = !this.whole;
      changed();
    });
    element.insertBefore(this.button, element.querySelector(":scope > .advice"));
  }

  // Returns how many items match.
  show(tests, severitiesOff) {
    const off = severitiesOff.includes(this.element.dataset.severity);
    const heading = this.heading ? wordsOf(this.heading) : "";
    const matches = this.items.filter((item) => {
      if (tests.length) item.text ??= `${heading} ${wordsOf(item.node)}`;
      return !off && tests.every((test) => test(item.text));
    });
    const waiting = tests.length ? matches.slice(matchesShown) : matches.filter((item) => item.extra);
    const folds = waiting.length > 2; // fewer take no more room than the button
    const shown = new Set(matches);
    if (folds && !this.whole) for (const item of waiting) shown.delete(item);
    for (const item of this.items) item.node.classList.toggle("extra", !shown.has(item));
    this.element.hidden = matches.length === 0;
    this.button.hidden = !folds;
    this.button.textContent = this.whole ? "Show fewer" : `${waiting.length} more not shown`;
    this.button.setAttribute("aria-expanded", this.whole);
    return matches.length;
  }
}

function setUpLists() {
  const search = document.getElementById("search");
  const filters = all(".filters input");
  const lists = all(".list").map((element) => new List(element, update));
  search.hidden = lists.length === 0;

  function update() {
    const tests = testsFor(search.value);
    const off = filters.filter((box) => !box.checked).map((box) => box.value);
    const matches = lists.reduce((sum, list) => sum + list.show(tests, off), 0);
    for (const section of all("section")) {
      const own = all(".list", section);
      section.classList.toggle("emptied", own.length > 0 && own.every((list) => list.hidden));
    }
    const count = `${matches} ${matches === 1 ? "match" : "matches"}`;
    document.getElementById("status").textContent = [
      tests.length ? `${count} for “${search.value.trim()}”.` : "",
      off.length ? `Hidden: ${off.map((severity) => `${severity}s`).join(", ")}.` : "",
    ].join(" ").trim();
  }

  function searched() {
    for (const list of lists) {
      list.whole = false;
      if (list.heading) list.element.open = list.wasOpen || search.value.trim() !== "";
    }
    update();
  }

  // A link may lead to an item that is filtered out, folded or waiting.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    const list = lists.find(({ element }) => element.contains(target));
    if (!list) return;
    if (target.matches(".extra")) {
      search.value = "";
      for (const box of filters) box.checked = true;
      list.items.find(({ node }) => node === target).extra = false;
      update();
    }
    list.element.open = true;
  }

  search.addEventListener("input", searched);
  for (const box of filters) box.addEventListener("change", update);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link) reveal(link.getAttribute("href"));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape" && search.value) {
      search.value = "";
      searched();
    }
  });
  // Paper cannot be unfolded, so it gets every list open, and the short ones whole.
  let onScreen = [];
  addEventListener("beforeprint", () => {
    onScreen = lists.map((list) => [list, list.whole, list.element.open]);
    for (const list of lists) {
      list.whole ||= list.items.length <= printedWhole;
      list.element.open = true;
    }
    update();
  });
  addEventListener("afterprint", () => {
    for (const [list, whole, open] of onScreen) [list.whole, list.element.open] = [whole, open];
    update();
  });
  update();
  reveal(location.hash);
}

function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light" : "Dark";
    button.setAttribute("aria-label", `${button.textContent} theme`);
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(root.dataset.theme !== "dark"));
}

document.addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  setUpLists();
});
