// <dowser-picture path alt>: an image that is fetched with the token, which <img> cannot send.

import { request } from "./api.js";
import { html } from "./dom.js";

const RETRY_MS = 5000;
const KEPT_COUNT = 200;

/** @type {Map<string, string>} The pictures last fetched, since rows move as records come in. */
const blobUrls = new Map();

/** @param {string} path */
async function fetchPicture(path) {
  const bytes = await (await request(path)).blob();
  if (!blobUrls.has(path)) blobUrls.set(path, URL.createObjectURL(bytes));
  if (blobUrls.size > KEPT_COUNT) {
    const [[oldest, url]] = blobUrls;
    blobUrls.delete(oldest);
    URL.revokeObjectURL(url);
  }
}

class Picture extends HTMLElement {
  static get observedAttributes() {
    return ["path"];
  }

  connectedCallback() {
    this.load();
  }

  attributeChangedCallback() {
    this.load();
  }

  load() {
    if (!this.isConnected) return;
    const path = String(this.getAttribute("path"));
    const src = blobUrls.get(path);
    if (src) {
      this.replaceChildren(html("img", { src, alt: this.getAttribute("alt") || "" }));
      return;
    }
    const again = () => this.getAttribute("path") === path && this.load();
    this.replaceChildren();
    fetchPicture(path).then(again, () => setTimeout(again, RETRY_MS));
  }
}

customElements.define("dowser-picture", Picture);

/** @param {Place} place */
export function thumbnail(place) {
  return html("dowser-picture", { class: "thumbnail", path: `${place.picture}&thumbnail=1` });
}

/**
 * @param {Place} place
 * @param {string} alt
 */
export function poster(place, alt) {
  return html("dowser-picture", { class: "poster", path: place.picture, alt });
}
