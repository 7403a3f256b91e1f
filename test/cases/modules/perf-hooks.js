// Marks, measures, observers and histograms; the loop's delay and utilisation see a blocked turn.
const { PerformanceObserver, createHistogram, monitorEventLoopDelay } = require('node:perf_hooks');
const brief = ({ name, entryType, startTime, duration, detail }) => [
  name,
  entryType,
  startTime,
  duration,
  detail,
];
new PerformanceObserver((list, observer) => {
  console.log('observed', list.getEntries().map(brief));
  observer.disconnect();
}).observe({ entryTypes: ['measure'] });
performance.mark('a', { startTime: 5, detail: { n: 1 } });
performance.mark('b', { startTime: 12 });
performance.measure('between', 'a', 'b');
performance.measure('before', { end: 'a', duration: 2 });
performance.clearMarks('b');
console.log(performance.getEntriesByType('mark').map(brief), performance.eventLoopUtilization());
try {
  performance.measure('gone', 'b');
} catch (error) {
  console.log(error.name);
}

const histogram = createHistogram();
for (const value of [1, 2, 3, 4, 100_000]) histogram.record(value);
console.log(
  histogram.count,
  histogram.min,
  histogram.max,
  histogram.mean,
  histogram.percentile(50),
  histogram.maxBigInt,
);

const delay = monitorEventLoopDelay({ resolution: 1 });
console.log(delay.enable(), delay.enable());
const waiting = setInterval(() => {
  if (delay.count === 0) return;
  clearInterval(waiting);
  const before = performance.eventLoopUtilization();
  for (const end = performance.now() + 30; performance.now() < end;);
  console.log(performance.eventLoopUtilization(before).utilization);
  setTimeout(() => console.log(delay.max > 25e6, delay.disable()), 5);
}, 2);
