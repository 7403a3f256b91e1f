// Local times around a change of the clocks, and BigInts cut to a width.
const changes = {
  'America/New_York': ['2024-03-10', '2024-11-03'],
  'Europe/Berlin': ['2024-03-31', '2024-10-27'],
  'Australia/Lord_Howe': ['2024-04-07', '2024-10-06'],
  'America/Santiago': ['2024-04-07', '2024-09-08'],
};
for (const [zone, days] of Object.entries(changes)) {
  process.env.TZ = zone;
  for (const day of days) {
    const [year, month, date] = day.split('-').map(Number);
    const times = [-3, -1, 0, 1, 2, 3, 5, 9].map(
      (hour) => new Date(year, month - 1, date, hour, 45),
    );
    const moved = new Date(year, month - 1, date - 2, 1, 30);
    moved.setDate(date);
    times.push(moved, new Date(`${day}T04:00`));
    console.log(zone, times.map((time) => time.toISOString().slice(8, 16)).join(' '));
    console.log(times.map((time) => time.getHours()).join(' '));
  }
}

for (const bits of [0, 1, 32, 63, 64, 65, 128, '8.5']) {
  const values = [-1n, 5n, 2n ** 63n, 2n ** 64n - 1n, -(2n ** 70n), 2n ** 200n - 1n];
  console.log(bits, values.map((value) => BigInt.asUintN(bits, value).toString(16)).join(' '));
}
for (const args of [[-1, 1n], [8, 1], [8]]) {
  try {
    BigInt.asUintN(...args);
  } catch (error) {
    console.log(error.name);
  }
}
