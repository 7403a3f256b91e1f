import { unit } from './unit.mjs';
function unit() {}
