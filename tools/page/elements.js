'use strict';
/* exported byId, make, fillList */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Strings among the children stay text. @param {string} tag @param {(Node | string)[]} children */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {HTMLElement} list @param {string[]} items */
function fillList(list, items) {
  list.replaceChildren(...items.map((item) => make('li', item)));
  return list;
}
