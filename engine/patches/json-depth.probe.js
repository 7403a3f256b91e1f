// Not for V8, which searches the enclosing objects too.
let nested = new Array(200_000).fill([]);
for (let depth = 0; depth < 3000; depth++) nested = [nested];
same(JSON.stringify(nested).length, 606_001);

const cycle = [[]];
cycle[0].push(cycle);
same(thrown(() => JSON.stringify(cycle)).name, 'TypeError');
cycle[0].pop();
same(JSON.stringify([cycle, cycle]), '[[[]],[[]]]');

let calls = 0;
const outer = [{ toJSON: () => (calls++ === 0 ? JSON.stringify(outer) : 1) }];
same(JSON.stringify(outer), '["[1]"]');
