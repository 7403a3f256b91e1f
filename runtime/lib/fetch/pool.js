'use strict';

// The connections that `fetch` keeps, and the proxies that they go through.

const { Agent, globalAgentOptions, globalProxy } = require('../http/agent');

/** @type {Record<string, import('../http/agent').AgentShape>} */
let agents = {};
/** The variables from which `agents` took their proxies. */
let proxyEnv = globalProxy.env;

/**
 * Unlike node:http, `fetch` lets the plain proxy serve HTTPS, and exempts the subdomains of a host.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} protocol
 */
function proxySettings(env, protocol) {
  const plain = env.http_proxy ?? env.HTTP_PROXY;
  const url = (protocol === 'https:' && (env.https_proxy ?? env.HTTPS_PROXY)) || plain;
  if (url && !/^https?:\/\//i.test(url))
    throw require('../internal/errors').unsupported('A proxy whose URL is not http: or https:');
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '')
    .split(/[,\s]+/)
    .filter(Boolean)
    .map((entry) => entry.replace(/^\*?\.|\.$/g, ''))
    .flatMap((host) => [host, `.${host}`]);
  return { http_proxy: url, https_proxy: url, no_proxy: exempt.join() };
}

function closeIdle() {
  for (const { freeSockets } of Object.values(agents))
    for (const socket of Object.values(freeSockets).flat()) socket.destroy();
}

/** @param {string} protocol */
function agentFor(protocol) {
  if (proxyEnv !== globalProxy.env) {
    closeIdle();
    agents = {};
    proxyEnv = globalProxy.env;
  }
  const Class = protocol === 'https:' ? require('../https/agent').Agent : Agent;
  return (agents[protocol] ??= new Class({
    ...globalAgentOptions(),
    proxyEnv: proxyEnv && proxySettings(proxyEnv, protocol),
  }));
}

module.exports = { agentFor, closeIdle };
