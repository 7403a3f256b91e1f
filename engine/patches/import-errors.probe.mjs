/* eslint-disable no-unused-vars */
import { unit } from '../check/modules/unit.mjs';

const failure = (name) => import(`../check/modules/${name}.mjs`).then(() => 'none', String);
same(await failure('missing-export'), "SyntaxError: The requested module './unit.mjs' does not provide an export named 'absent'");
for (const name of ['declared-after-import', 'function-after-import', 'declared-before-import'])
  same(await failure(name), "SyntaxError: Identifier 'unit' has already been declared");

// Inner scopes may hide an import.
{ let unit; }
{ function unit() {} }
for (const unit of []);
try { throw 2; } catch (unit) {}
same([class unit {}.name, function unit() {}.name, unit], ['unit', 'unit', 1]);
