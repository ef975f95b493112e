// Making and updating elements. Text only ever becomes text nodes, so no name can become markup.

/** @typedef {Node | string | false | null} Child */
/** @typedef {Record<string, string | number | boolean | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes `false` leaves one out, and a function is a handler.
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {string} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  /** @typedef {HTMLElementTagNameMap} Tags */
  const element = furnish(document.createElement(tag), attributes, children);
  return /** @type {Tag extends keyof Tags ? Tags[Tag] : HTMLElement} */ (element);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id Of an element in index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes a region hold `children`. It keeps the elements that it has where it can, so that focus,
 * selection and pictures outlast an update. Of handlers, only `onclick` is renewed.
 * @param {Element} region
 * @param {Child[]} children
 */
export function show(region, ...children) {
  adopt(region, html("div", {}, ...children));
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function adopt(shown, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, at) => {
    const old = shown.childNodes[at];
    if (!old) shown.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof Element && child instanceof Element) renew(old, child);
    else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
  });
  for (const extra of [...shown.childNodes].slice(children.length)) extra.remove();
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function renew(shown, wanted) {
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  Object.assign(shown, { onclick: Reflect.get(wanted, "onclick") });
  const drawsItself = shown.localName.includes("-");
  if (!drawsItself) adopt(shown, wanted);
}
