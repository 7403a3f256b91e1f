const domain = require('node:domain');
const EventEmitter = require('node:events');

const [first, second] = ['first', 'second'].map((name) =>
  Object.assign(domain.create(), { name }).on('error', (error) =>
    console.log(name, 'heard', error.message, error.domainThrown),
  ),
);
const made = first.run(() => new EventEmitter());
console.log(made.domain.name, first.members.length, Object.keys(made).includes('domain'));

made.on('data', () => console.log('emits in', process.domain?.name));
made.emit('data');
console.log(made.emit('error', new Error('unheard')), process.domain?.name);

second.add(made);
made.emit('data');
made.on('work', () =>
  setImmediate(() => {
    throw new Error('thrown later');
  }),
);
made.emit('work');
second.remove(made);
made.emit('data');
console.log(made.domain, second.members.length);
