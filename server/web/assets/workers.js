// The list of workers, with a row for each device.

import { html } from "./dom.js";
import { counted, duration, rate } from "./format.js";
import { badge, command, notice } from "./widgets.js";

/** @param {Device} device */
function activity(device) {
  if (device.job_id === 0) {
    return [device.unseen_seconds > 0 && `seen ${duration(device.unseen_seconds)} ago`];
  }
  return [html("a", { href: `#/jobs/${device.job_id}` }, `Job ${device.job_id}`),
    device.rate > 0 && ` · ${rate(device)}`];
}

/** @param {Device} device */
function trust(device) {
  if (device.state === "quarantined") return device.quarantine_reason;
  if (device.passed_audit_count === 0) return "not audited yet";
  return `passed ${counted(device.passed_audit_count, "audit")}`;
}

/** @param {Device} device */
function row(device) {
  return html("tr", {},
    html("th", { scope: "row" }, device.name, html("small", {}, ` ${device.device}`)),
    html("td", {}, badge(device.state)),
    html("td", {}, device.model),
    html("td", {}, ...activity(device)),
    html("td", { class: device.state === "quarantined" ? "alarming" : "faint" }, trust(device)),
    html("td", { class: "faint" }, device.version));
}

const COLUMNS = ["Worker", "State", "Device", "Work", "Trust", "Release"];

/** @type {import("./list.js").ListKind<Device>} */
export const workerList = {
  path: "workers",
  title: "Workers",
  states: ["working", "idle", "offline", "quarantined"],
  draw: (devices) => html("table", { class: "workers" },
    html("thead", {}, html("tr", {}, ...COLUMNS.map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, ...devices.map(row))),
  drawEmpty: () => notice("No workers yet",
    "Start one on each machine that should search. On another host, add --access FILE.",
    command("dowser work")),
};
