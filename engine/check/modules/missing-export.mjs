export { absent } from './unit.mjs';
