'use strict';

// http.setGlobalProxyFromEnv

const validate = require('../internal/validate');
const { Agent, globalAgentOptions, globalProxy } = require('./agent');
const { invalidConfig, proxyUrlIn } = require('./proxy');

/**
 * @param {import('./proxy').Environment} env
 * @returns {() => void} Undoes it.
 */
function setGlobalProxy(env) {
  validate.checkObject(env, 'proxyEnv');
  const urls = ['http:', 'https:'].map((protocol) => proxyUrlIn(env, protocol));
  for (const url of urls) if (url && !URL.canParse(url)) throw invalidConfig(url);
  if (!urls.some(Boolean)) return () => {};
  const http = require('./defaults');
  const https = require('../https');
  const before = { env: globalProxy.env, http: http.globalAgent, https: https.globalAgent };
  globalProxy.env = { ...env };
  if (urls[0]) http.globalAgent = new Agent(globalAgentOptions());
  if (urls[1]) https.globalAgent = new https.Agent(globalAgentOptions());
  return () => {
    globalProxy.env = before.env;
    if (urls[0]) http.globalAgent = before.http;
    if (urls[1]) https.globalAgent = before.https;
  };
}

module.exports = { setGlobalProxy };
