// <dowser-picture path alt>: an image that is fetched with the token, which <img> cannot send.

import { request } from "./api.js";
import { html } from "./dom.js";

const RETRY_MS = 5000;

class Picture extends HTMLElement {
  static get observedAttributes() {
    return ["path"];
  }

  connectedCallback() {
    this.load();
  }

  attributeChangedCallback() {
    if (this.isConnected) this.load();
  }

  disconnectedCallback() {
    this.clear();
  }

  clear() {
    for (const image of this.querySelectorAll("img")) URL.revokeObjectURL(image.src);
    this.replaceChildren();
  }

  async load() {
    const path = String(this.getAttribute("path"));
    const isWanted = () => this.isConnected && this.getAttribute("path") === path;
    this.clear();
    try {
      const bytes = await (await request(path)).blob();
      if (!isWanted()) return;
      this.clear();
      const alt = this.getAttribute("alt") || "";
      this.append(html("img", { src: URL.createObjectURL(bytes), alt }));
    } catch (error) {
      setTimeout(() => isWanted() && this.load(), RETRY_MS);
    }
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
