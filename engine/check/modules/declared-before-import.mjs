let unit;
import { unit } from './unit.mjs';
