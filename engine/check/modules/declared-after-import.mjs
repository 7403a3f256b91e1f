import { unit } from './unit.mjs';
let unit;
