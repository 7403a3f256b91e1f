'use strict';
const express = require('express');
const superagent = require('superagent');

const SERVICE_TIMEOUT_MS = 2000;

exports.startSite = (serviceUrl) => {
  const app = express();
  app.get('/forecast/:city', async (request, response) => {
    const { city } = request.params;
    try {
      // The loop serves other visitors while this one waits.
      const { body } = await superagent.get(serviceUrl).query({ city }).timeout(SERVICE_TIMEOUT_MS);
      response.json({ city, ...body, servedBy: process.pid });
    } catch (error) {
      if (error.status === 404) response.status(404).json({ error: `no forecast for ${city}` });
      else response.status(502).json({ error: 'the weather service is not answering' });
    }
  });
  return app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
    if (error) throw error;
  });
};
