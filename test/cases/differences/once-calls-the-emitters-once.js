'use strict';
const { on, once } = require('node:events');

const wrapper = {
  on: (name) => console.log('on', name),
  once: (name) => console.log('once', name),
};
once(wrapper, 'exit');
on(wrapper, 'data');
