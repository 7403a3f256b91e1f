let closed = 0;
function* promises() {
  try {
    yield Promise.reject(7);
  } finally {
    closed++;
  }
}
async function* delegating() {
  yield* promises();
}
const reasons = [];
for (const source of [promises, delegating]) {
  try {
    for await (const value of source()) reasons.push(value);
  } catch (reason) {
    reasons.push(reason);
  }
}
same([closed, reasons], [2, [7, 7]]);
