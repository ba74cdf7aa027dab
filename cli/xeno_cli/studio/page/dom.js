// A view describes its elements with `html` and `svg`, and `show` changes the page to match. Elements that still fit
// are kept, with their focus and whatever drag they are under. No markup is ever parsed, so a user's text stays text.

/**
 * @typedef {{ tag: string, namespace: string, attributes: Record<string, any>, children: Child[] }} Shape
 * @typedef {Shape | Element | string} Child
 * @typedef {Child | number | false | null | undefined | Contents} Content
 * @typedef {Content[]} Contents
 */

/**
 * Besides an element's attributes and handlers: `key` tells the items of a list apart when they move, and `drawn` is
 * called once the page is up to date.
 * @template E
 * @typedef {{
 *   [Name in keyof GlobalEventHandlersEventMap as `on${Name}`]?:
 *     (event: GlobalEventHandlersEventMap[Name] & { currentTarget: E }) => void
 * } & {
 *   key?: string, style?: Record<string, string>, drawn?: (element: E) => void, [attribute: string]: unknown
 * }} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes<HTMLElementTagNameMap[Tag]>} attributes
 * @param {Contents} content
 * @returns {Shape}
 */
export function html(tag, attributes = {}, ...content) {
  return { tag, namespace: "http://www.w3.org/1999/xhtml", attributes, children: flattened(content) };
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes<SVGElementTagNameMap[Tag]>} attributes
 * @param {Contents} content
 * @returns {Shape}
 */
export function svg(tag, attributes = {}, ...content) {
  return { tag, namespace: "http://www.w3.org/2000/svg", attributes, children: flattened(content) };
}

/**
 * What is left out becomes an empty text, so that its neighbours keep their places.
 * @param {Content} content
 * @returns {Child[]}
 */
function flattened(content) {
  if (Array.isArray(content)) return content.flatMap(flattened);
  return [typeof content === "number" ? String(content) : content || ""];
}

/** @type {WeakMap<Node, Shape>} */
const shapes = new WeakMap();
/** @type {(() => void)[]} */
const afterwards = [];

/**
 * @param {Element} parent
 * @param {Contents} content
 */
export function show(parent, ...content) {
  patchChildren(parent, flattened(content));
  for (const finish of afterwards.splice(0)) finish();
}

/** @type {(child: Child | undefined) => string | undefined} */
const keyOf = (child) => (typeof child === "object" && "tag" in child ? child.attributes.key : undefined);

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function patchChildren(parent, children) {
  const wantedKeys = new Set(children.map(keyOf));
  const keyed = new Map();
  for (const node of [...parent.children]) {
    const key = keyOf(shapes.get(node));
    if (key !== undefined && wantedKeys.has(key)) keyed.set(key, node);
    else if (key !== undefined) node.remove();
  }
  let next = parent.firstChild;
  for (const child of children) {
    const key = keyOf(child);
    const old = key === undefined ? next : keyed.get(key);
    const node = old && fits(old, child) ? old : created(child);
    if (node === next) next = node.nextSibling;
    else if (next && old === next) {
      next = next.nextSibling;
      old.replaceWith(node);
    } else parent.insertBefore(node, next);
    if (typeof child !== "string") {
      if ("tag" in child) patch(node, child);
    } else if (node.data !== child) node.data = child;
  }
  while (next) {
    const left = next;
    next = next.nextSibling;
    left.remove();
  }
}

/**
 * @param {Node} node
 * @param {Child} child
 */
function fits(node, child) {
  if (typeof child === "string") return node instanceof Text;
  if (!("tag" in child)) return node === child;
  const old = shapes.get(node);
  return old?.tag === child.tag && old.attributes.id === child.attributes.id && keyOf(old) === keyOf(child);
}

/** @param {Child} child */
function created(child) {
  if (typeof child === "string") return new Text(child);
  return "tag" in child ? document.createElementNS(child.namespace, child.tag) : child;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Shape} shape
 */
function patch(element, shape) {
  const old = shapes.get(element);
  if (old === shape) return;
  shapes.set(element, shape);
  const before = old?.attributes ?? {};
  const { key: _key, drawn, value, checked, scrollTop, ...attributes } = shape.attributes;
  for (const name of Object.keys(before)) if (!(name in shape.attributes)) setAttribute(element, name, undefined);
  for (const [name, now] of Object.entries(attributes)) if (now !== before[name]) setAttribute(element, name, now);
  patchChildren(element, shape.children);

  // What is being typed or scrolled is left alone until the state itself changes.
  const isSet = value !== undefined && (value !== before.value || element instanceof HTMLSelectElement);
  if (isSet && Reflect.get(element, "value") !== String(value)) Reflect.set(element, "value", value);
  if (checked !== undefined) Reflect.set(element, "checked", checked);
  if (scrollTop !== before.scrollTop) {
    afterwards.push(() => {
      if (element.scrollTop !== scrollTop) element.scrollTop = scrollTop;
    });
  }
  if (drawn) afterwards.push(() => drawn(element));
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {string} name
 * @param {any} value
 */
function setAttribute(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (name === "style") {
    element.style.cssText = "";
    for (const [property, setting] of Object.entries(value ?? {})) element.style.setProperty(property, setting);
  } else if (value === undefined || value === null) element.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, value);
}

/** @type {(...names: (string | false | null | undefined)[]) => string} */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {WeakSet<Element>} */
const measured = new WeakSet();

/**
 * For `drawn`: tells the element's size, now and whenever it changes.
 * @param {(width: number, height: number) => void} tell
 * @returns {(element: Element) => void}
 */
export const measuring = (tell) => (element) => {
  if (measured.has(element)) return;
  measured.add(element);
  new ResizeObserver(() => element.isConnected && tell(element.clientWidth, element.clientHeight)).observe(element);
};

/**
 * Once the page has been drawn, focuses an element and selects what is typed in it.
 * @param {string} selector
 */
export function focusOn(selector) {
  queueMicrotask(() => {
    const element = document.querySelector(selector);
    if (element instanceof HTMLElement) element.focus();
    if (element instanceof HTMLInputElement) element.select();
  });
}
