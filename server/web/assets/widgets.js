// Pieces that several views use.

import { html } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * Names the tab too.
 * @param {string} text
 */
export function heading(text) {
  document.title = `${text} · Dowser`;
  return html("h1", {}, text);
}

/** @param {string} message From the coordinator, which puts commands between backticks. */
export function prose(message) {
  return message.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
}

/** @param {string} state */
export function badge(state) {
  return html("span", { class: `badge ${state}` }, state);
}

/** @param {Job} job */
export function progressBar(job) {
  return html("progress", { class: job.state, value: job.progress, "aria-label": "Searched" });
}

/**
 * What stands where there is nothing to show.
 * @param {string} title
 * @param {string} advice
 * @param {Child[]} more
 */
export function notice(title, advice, ...more) {
  return html("div", { class: "notice" }, html("h2", {}, title), html("p", {}, advice), ...more);
}

/**
 * A line to type, with a button that copies it.
 * @param {string} line
 */
export function command(line) {
  /** @param {Event} event */
  const copy = async (event) => {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    try {
      await navigator.clipboard.writeText(line);
      button.textContent = "Copied";
    } catch (error) {
      const selection = /** @type {Selection} */ (getSelection());
      selection.selectAllChildren(/** @type {Node} */ (button.previousSibling));
    }
  };
  // A line must not break inside a flag or a negative number.
  const words = line.split(/( )/).map((word) => (word === " " ? word : html("span", {}, word)));
  return html("div", { class: "command" }, html("code", {}, ...words),
    html("button", { onclick: copy, "aria-label": `Copy ${line}` }, "Copy"));
}

/**
 * @param {string} name
 * @param {Child[]} value
 */
export function fact(name, ...value) {
  return html("div", {}, html("dt", {}, name), html("dd", {}, ...value));
}

/**
 * A button that leads nowhere is only marked so: a disabled one would drop the keyboard's focus.
 * @param {string} position
 * @param {(() => void) | false} back
 * @param {(() => void) | false} forward
 */
export function pager(position, back, forward) {
  /** @type {(text: string, action: (() => void) | false) => HTMLElement} */
  const button = (text, action) =>
    html("button", { onclick: action, "aria-disabled": String(!action) }, text);
  return html("nav", { class: "pager", "aria-label": "More", hidden: !back && !forward },
    button("Previous", back), html("span", {}, position), button("Next", forward));
}
