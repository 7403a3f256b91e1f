const ones = (bits) => (1n << BigInt(bits)) - 1n;

// Division checks operands of like and unlike sizes, with and without long carries.
const operands = [1000, 1057, 2100, 4099, 9000].flatMap((bits) => [ones(bits), -ones(bits) / 12_347n]);
for (const a of operands) for (const b of operands) same([(a * b) / a === b, (a * b) % a], [true, 0n]);

const large = ones(500_000);
for (let n = 0; n < 3; n++) same(large * large === ones(1_000_000) - 2n * large, true);
