'use strict';

// Refuses the environment variables that Node would obey and the runtime cannot.

const { env } = require('../../bind/process');

function checkVariables() {
  const refuse = (/** @type {string} */ message) => require('./refuse').refuse(message);
  const advice = 'unset it, or use `gyre exec -- node`';
  if (env.NODE_V8_COVERAGE)
    refuse(`NODE_V8_COVERAGE is set, and the runtime measures no coverage; ${advice}`);
  if (env.NODE_PENDING_DEPRECATION === '1')
    refuse(`NODE_PENDING_DEPRECATION is set, and the runtime has no such warnings; ${advice}`);
  const complaint = env.TZ && require('../process/time-zone').lackOfData(env.TZ);
  if (complaint) refuse(complaint);
}

module.exports = { checkVariables };
