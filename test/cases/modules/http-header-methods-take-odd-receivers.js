'use strict';
// setHeader and getHeader, on the paths that an ordinary response does not take.
const { OutgoingMessage, ServerResponse } = require('node:http');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code ?? error.message);
  }
}

const response = new ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
const { setHeader, getHeader } = OutgoingMessage.prototype;
console.log(setHeader.name, setHeader.length, getHeader.name, getHeader.length);
console.log(Object.keys(OutgoingMessage.prototype).includes('setHeader'));
attempt(() => response.getHeader('a'));
attempt(() => response.getHeader());
attempt(() => response.setHeader());
attempt(() => response.setHeader('a'));
attempt(() => response.setHeader('a b', 'c'));
attempt(() => response.setHeader('a', 'b\n'));
attempt(() => response.setHeader('a', { toString: () => JSON.parse('"fine"') }) === response);
attempt(() => response.setHeader('A', [1, 2]).getHeader('a'));
attempt(() => new Proxy(response, {}).setHeader('b', 3).getHeader('B'));
attempt(() => Object.create(response).getHeader('b'));
attempt(() => response.writeHead(200, { '': 'skipped', c: 'd' }).getHeader('c'));
attempt(() => response.setHeader('late', 'x'));
