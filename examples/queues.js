'use strict';
// In which order do these print? `gyre explain --html page.html examples/queues.js` steps through it.
const fs = require('node:fs');

const say = (what) => console.log(what);

fs.stat(__filename, function afterStat() {
  setTimeout(function later() {
    say('timeout');
  }, 10);
  setImmediate(function soon() {
    say('immediate');
  });
  Promise.resolve().then(function onPromise() {
    say('promise');
  });
  process.nextTick(function onTick() {
    say('tick');
  });
  fs.stat(__dirname, () => say('stat'));
  say('afterStat returns');
});
say('script ends');
