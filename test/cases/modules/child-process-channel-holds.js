// The counted holds on an IPC channel, which execa uses to keep its own listeners from counting.
const { fork } = require('node:child_process');

if (process.send) {
  process.on('message', (message) => {
    process.send(`${message} back`);
    if (message === 'last') process.channel.unrefCounted();
  });
  process.channel.unrefCounted();
  process.channel.refCounted();
  process.send('ready');
} else {
  const child = fork(__filename);
  const replies = ['first', 'last'];
  child.channel.refCounted();
  child.channel.unrefCounted();
  child.channel.refCounted();
  child.on('message', (message) => {
    console.log(message);
    if (replies.length > 0) child.send(replies.shift());
  });
  child.on('close', (code) => console.log('closed', code));
}
