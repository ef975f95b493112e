// A list with filters and pages, whose state is kept in the address.

import { get, poll } from "./api.js";
import { html, show } from "./dom.js";
import { count } from "./format.js";
import { heading, notice, pager } from "./widgets.js";

/**
 * @template Item
 * @typedef {object} ListKind
 * @property {string} path Of both the view and its data.
 * @property {string} title
 * @property {string[]} states
 * @property {(items: Item[]) => Node} draw
 * @property {() => Node} drawEmpty
 */

/**
 * @template Item
 * @param {ListKind<Item>} kind
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function listView(kind, query, signal) {
  const filters = html("div", { class: "filters", role: "group", "aria-label": "State" });
  const results = html("div", { class: "card" }, html("p", { class: "notice" }, "Loading…"));
  /** @type {HTMLInputElement} */
  const search = html("input", {
    type: "search",
    placeholder: `Find ${kind.path}`,
    "aria-label": `Find ${kind.path}`,
    value: query.get("q") || "",
    oninput: () => choose("q", search.value),
  });

  /**
   * @param {string} name
   * @param {string | number} value
   */
  function choose(name, value) {
    query.delete("page");
    if (value) query.set(name, String(value));
    else query.delete(name);
    history.replaceState(null, "", `#/${kind.path}?${query}`);
    refresh();
  }

  /** @type {(state: string, number: number) => HTMLElement} */
  const filter = (state, number) => html("button", {
    "aria-pressed": String(state === (query.get("state") || "")),
    class: number > 0 && state,
    onclick: () => choose("state", state),
  }, state || "all", html("b", {}, count(number)));

  const refresh = poll(signal, async () => {
    /** @type {List<Item>} */
    const list = await get(kind.path, query);
    const total = Object.values(list.state_counts).reduce((sum, number) => sum + number);
    show(filters, filter("", total),
      ...kind.states.map((state) => filter(state, list.state_counts[state])),
      query.has("job") && html("button", {
        "aria-pressed": "true",
        onclick: () => choose("job", ""),
      }, `on job ${query.get("job")} ×`));
    if (total === 0) {
      show(results, kind.drawEmpty());
    } else if (list.match_count === 0) {
      show(results, notice("Nothing matches", "Try other words, or another state."));
    } else {
      show(results, kind.draw(list.items), pager(`Page ${list.page} of ${count(list.page_count)}`,
        list.page > 1 && (() => choose("page", list.page - 1)),
        list.page < list.page_count && (() => choose("page", list.page + 1))));
    }
  });

  return [heading(kind.title), html("div", { class: "toolbar" }, filters, search), results];
}
