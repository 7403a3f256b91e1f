'use strict';

const native = require('../../bind/process');
const errors = require('../internal/errors');
const validate = require('../internal/validate');

/**
 * @param {'User' | 'Group'} kind
 * @param {unknown} id A number or a name.
 */
function toId(kind, id) {
  if (typeof id === 'number') {
    validate.checkUint32(id, 'id');
    return id;
  }
  if (typeof id !== 'string') throw errors.invalidArgType('id', ['number', 'string'], id);
  const found = kind === 'User' ? native.userId(id) : native.groupId(id);
  if (found !== undefined) return found;
  throw errors.nodeError(
    Error,
    'ERR_UNKNOWN_CREDENTIAL',
    `${kind} identifier does not exist: ${id}`,
  );
}

/**
 * @param {number} status
 * @param {string} syscall
 */
function check(status, syscall) {
  if (status < 0) throw errors.fileError(status, syscall);
}

/**
 * @param {'setuid' | 'seteuid' | 'setgid' | 'setegid'} name
 * @param {'User' | 'Group'} kind
 */
function setter(name, kind) {
  return (/** @type {unknown} */ id) => check(native[name](toId(kind, id)), name);
}

module.exports = {
  setuid: setter('setuid', 'User'),
  seteuid: setter('seteuid', 'User'),
  setgid: setter('setgid', 'Group'),
  setegid: setter('setegid', 'Group'),
  getgroups: () => [...new Set([...native.getgroups(), native.getegid()])],
  /** @param {unknown} groups */
  setgroups(groups) {
    validate.checkArray(groups, 'groups');
    check(native.setgroups(Uint32Array.from(groups, (id) => toId('Group', id))), 'setgroups');
  },
  /**
   * @param {unknown} user
   * @param {unknown} extraGroup
   */
  initgroups(user, extraGroup) {
    check(native.initgroups(toId('User', user), toId('Group', extraGroup)), 'initgroups');
  },
};
