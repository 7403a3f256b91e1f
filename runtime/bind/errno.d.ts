// The loop's error codes, which are negative.

export function describe(errno: number): [name: string, description: string];

export function all(): [errno: number, [name: string, description: string]][];
