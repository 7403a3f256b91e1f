const answers = [];
const note = (request) => request.then(({ value }) => answers.push(value), (error) => answers.push(error));
const ending = (async function* () {
  await 0;
  return 'last';
})();
[ending.next(), ending.next(), ending.next(), ending.return('returned'), ending.throw('thrown'), ending.next()].forEach(note);
for (let job = 0; job < 20; job++) await 0;
same(answers, ['last', undefined, undefined, 'returned', 'thrown', undefined]);
