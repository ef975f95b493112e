// Asks for a token, where the coordinator demands one.

import { token } from "./api.js";
import { html } from "./dom.js";
import { command, heading } from "./widgets.js";

/**
 * @param {string} pasted An access line (dowser1,ADDRESS,TOKEN,CERTIFICATE), or only its token.
 * @returns {string} What no header can carry is replaced, for the coordinator to turn down.
 */
function tokenIn(pasted) {
  const fields = pasted.trim().split(",");
  return (fields[2] || fields[0]).replace(/[^!-~]/g, "?");
}

/**
 * @param {boolean} wasRefused Whether a token has just been turned down.
 * @param {() => void} proceed
 */
export function signInView(wasRefused, proceed) {
  const input = html("input", { id: "token", type: "password", required: true, autofocus: true });
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    token.set(tokenIn(input.value));
    proceed();
  };
  return [html("form", { class: "card sign-in", onsubmit: submit },
    heading("Sign in"),
    wasRefused && html("p", { class: "warning", role: "alert" },
      "That token is unknown, revoked, or only a worker's."),
    html("label", { for: "token" }, "A reader's access line, or its token"),
    input,
    html("button", { class: "primary" }, "Sign in"),
    html("p", { class: "faint" }, "It is kept only in this tab. An admin makes one with:"),
    command("dowser access create NAME --role reader"))];
}
