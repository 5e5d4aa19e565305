// Building the page. A string always becomes text, never markup.

import { t } from "./words/index.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. `onclick` and its kin are listeners; a false or null attribute is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | ((event: Event) => unknown)>} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/** @param {Record<string, unknown>} wanted */
export function classes(wanted) {
  return Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");
}

/** One of the symbols in index.html. @param {string} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "use")).setAttribute("href", `#${name}`);
  return svg;
}

/** @param {string} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return h("button", { class: "round", "aria-label": label, title: label, onclick }, icon(name));
}

/** Words for a screen reader alone. @param {string} text */
export function unseen(text) {
  return h("span", { class: "unseen" }, text);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} title @param {...(Child | Child[])} content */
export function openDialog(title, ...content) {
  closeDialog();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "header",
      {},
      h("h2", { id: "dialog-title" }, title),
      iconButton("close", t.close, closeDialog),
    ),
    h("div", { class: "dialog-body", tabindex: 0 }, ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
}

let toastTimer = 0;

/** A short notice; with no text, it takes the last one away. @param {string} text */
export function toast(text, seconds = 4) {
  clearTimeout(toastTimer);
  fill(byId("toast"), text && h("p", {}, text));
  if (text && seconds) toastTimer = setTimeout(() => toast(""), seconds * 1000);
}

/** Have a screen reader say this. @param {string} text */
export function announce(text) {
  const spoken = byId("spoken");
  if (spoken.childElementCount > 20) spoken.firstElementChild?.remove();
  spoken.append(h("p", {}, text));
}

/** @param {Element} element @param {Keyframe[]} frames @param {number} duration */
export function animate(element, frames, duration, delay = 0) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate(frames, {
    duration,
    delay,
    easing: "cubic-bezier(.2,.8,.3,1)",
    fill: "backwards",
  });
}

/** Ask before something that cannot be undone. @param {string} action @param {string} warning @param {() => unknown} onYes */
export function confirmFirst(action, warning, onYes) {
  const yes = () => {
    closeDialog();
    onYes();
  };
  const no = h("button", { onclick: closeDialog }, t.cancel);
  const buttons = [no, h("button", { class: "primary", id: "yes", onclick: yes }, action)];
  openDialog(action, h("p", {}, warning), h("div", { class: "actions" }, buttons));
  no.focus();
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A link in a box, with a button that copies it. @param {string} link @param {string} label */
export function linkToCopy(link, label) {
  const field = h("input", { readonly: true, value: link, "aria-label": label });
  field.addEventListener("focus", () => field.select());
  const outcome = h("p", { class: "note", role: "status" });
  async function copy() {
    field.select();
    // The clipboard's API is missing without HTTPS, as on a home network.
    const written = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    outcome.textContent = written || document.execCommand("copy") ? t.copied : t.notCopied;
  }
  return h(
    "div",
    {},
    h("div", { class: "pair" }, field, h("button", { onclick: copy }, t.copy)),
    outcome,
  );
}
