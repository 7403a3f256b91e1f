'use strict';
// postMessageToThread. Each thread has a port under its id, and answers through one in the message.

const { joinGroup, newChannel, postToGroup } = require('../../bind/message');
const { clearTimeout, setTimeout } = require('../../bind/timers');
const validate = require('../internal/validate');
const settings = require('../main/settings');
const { pack, unpack } = require('../web/clone');

/** @import { Port } from '../../bind/message' */

const REFUSALS = {
  ERRORED: 'The destination thread threw an error while processing the message',
  FAILED: 'Cannot find the destination thread or listener',
  SAME_THREAD: 'Cannot sent a message to the same thread',
  TIMEOUT: 'Sending a message to another thread timed out',
};

/** @param {keyof REFUSALS} reason */
const refusal = (reason) =>
  require('../internal/errors').nodeError(
    Error,
    `ERR_WORKER_MESSAGING_${reason}`,
    REFUSALS[reason],
  );

/** @param {number} id */
const openMailbox = (id) => joinGroup(`thread ${id}`);

/** @param {Port} mailbox */
function serveMailbox(mailbox) {
  mailbox.listen(
    (message) => {
      const [value, source, reply] = unpack(message)[0];
      let outcome = 'ERRORED';
      try {
        outcome = Reflect.apply(process.emit, process, ['workerMessage', value, source])
          ? ''
          : 'FAILED';
      } catch {
        // The sender hears of it.
      }
      reply.post(pack(outcome));
      reply.close();
    },
    () => {},
  );
  mailbox.setStarted(true);
}

/** @type {(id: number, value: unknown, transfer?: any, timeout?: number) => Promise<void>} */
async function postMessageToThread(id, value, transfer, timeout) {
  if (typeof transfer === 'number' && timeout === undefined) [transfer, timeout] = [[], transfer];
  if (timeout !== undefined) validate.checkNumber(timeout, 'timeout', 0);
  const source = settings.worker?.id ?? 0;
  if (id === source) throw refusal('SAME_THREAD');
  const [near, far] = newChannel();
  const message = pack([value, source, far], require('../web/messaging').transferListOf(transfer));
  const { promise, resolve } = Promise.withResolvers();
  near.listen(
    (answer) => resolve(unpack(answer)[0]),
    () => resolve('FAILED'),
  );
  near.setStarted(true);
  near.ref();
  if (postToGroup(`thread ${id}`, message) === 0) resolve('FAILED');
  const timer = Number(timeout) < 2 ** 31 ? setTimeout(resolve, timeout, 'TIMEOUT') : undefined;
  const outcome = await promise;
  clearTimeout(timer);
  near.close();
  if (outcome) throw refusal(outcome);
}

module.exports = { openMailbox, postMessageToThread, serveMailbox };
