// The link that brings a visitor's name and seats to another browser.

import { h, linkToCopy, openDialog, toast } from "../dom.js";
import { ask } from "../server.js";
import { complaint, t } from "../words/index.js";

/** The key stands after the #, which no browser sends to a server or a proxy. @param {string} text */
export const keyIn = (text) => /#key=([\w-]*)/.exec(text)?.[1];

/** @param {Home} home */
async function ownLink(home) {
  /** @type {{key: string}} */
  const { key } = await ask("link", {});
  return linkToCopy(`${home.url ?? location.origin}/#key=${key}`, t.privateLink);
}

/** @param {Home} home */
export async function showPrivateLink(home) {
  const pasted = h("input", { required: true, autocomplete: "off" });
  const form = h(
    "form",
    {},
    h("label", { class: "field" }, h("span", {}, t.pasteLink), pasted),
    h("button", {}, t.useLink),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    offerToTake(keyIn(pasted.value) ?? "", home);
  });
  try {
    openDialog(t.privateLink, h("p", {}, t.privateLinkAbout), await ownLink(home), form);
  } catch (error) {
    toast(complaint(error));
  }
}

/** It asks first, as this browser may have a name and seats of its own. @param {string} key @param {Home} home */
export async function offerToTake(key, home) {
  const take = () =>
    ask("link/take", { key }).then(
      () => location.assign("/"),
      (error) => toast(complaint(error)),
    );
  try {
    /** @type {LinkOwner} */
    const owner = await ask("link/check", { key });
    if (owner.is_you) return openDialog(t.privateLink, h("p", {}, t.linkIsYours));
    const hasOwn = home.name !== null || home.rooms.length > 0;
    openDialog(
      t.privateLink,
      h("p", {}, t.linkBrings(owner.name, owner.tables)),
      hasOwn && [h("p", { class: "problem" }, t.linkReplaces), await ownLink(home)],
      h("button", { class: "primary", id: "take", onclick: take }, t.useLink),
    );
  } catch (error) {
    openDialog(t.privateLink, h("p", { class: "problem" }, complaint(error)));
  }
}
