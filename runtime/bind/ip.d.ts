// IP addresses as text and as bytes.

/** 4 or 6, or 0 for what is no address. IPv6 may end in a zone. */
export function family(text: string): 0 | 4 | 6;

/** The address in network order, 4 or 16 bytes, if it is one of that family. */
export function parse(text: string, family: 4 | 6): ArrayBuffer | undefined;

/** The shortest text for 4 or 16 bytes. */
export function format(bytes: ArrayBufferView): string;
