// await-spawn#16: a child's output is returned when it exits, though it may not have been read yet.
const spawn = require(process.argv[2]);

async function echo(word) {
  const output = String(await spawn('echo', [word]));
  if (output === `${word}\n`) return;
  console.log('RACE: the output was cut short');
  process.exitCode = 1;
}
echo('one');
setTimeout(echo, 50, 'two');
