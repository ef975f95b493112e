// The list of jobs.

import { html } from "./dom.js";
import { counted, duration, rate, share, title } from "./format.js";
import { thumbnail } from "./picture.js";
import { badge, command, notice, progressBar, prose } from "./widgets.js";

/** @param {Job} job */
function pace(job) {
  if (job.state === "failed") return job.failure;
  if (job.state === "done") return `in ${duration(job.active_seconds)}`;
  if (job.state !== "running") return "";
  if (job.seconds_left === null) return job.waiting_reason || "starting";
  return `${rate(job)} · ${duration(job.seconds_left)} left`;
}

/** @param {Job} job */
function row(job) {
  const place = job.best && job.best.place;
  return html("li", {},
    place ? thumbnail(place) : html("span", { class: "thumbnail blank" }, job.kind),
    html("div", { class: "what" },
      html("a", { href: `#/jobs/${job.id}` }, title(job)), badge(job.state),
      html("p", { class: "faint" }, job.description)),
    html("div", { class: "how-far" }, progressBar(job),
      html("p", { class: "faint" }, html("b", {}, share(job.progress)), ...prose(pace(job)))),
    html("div", { class: "found" },
      html("p", {}, job.best ? job.best.headline : "No record"),
      html("p", { class: "faint" }, job.best && counted(job.record_count, "record"))));
}

/** @type {import("./list.js").ListKind<Job>} */
export const jobList = {
  path: "jobs",
  title: "Jobs",
  states: ["running", "paused", "failed", "done", "cancelled"],
  draw: (jobs) => html("ul", { class: "jobs" }, ...jobs.map(row)),
  drawEmpty: () => notice("No jobs yet", "Submit one, and it will appear here.",
    command("dowser submit clump --radius 1000000 --name first")),
};
