'use strict';
const { startService } = require('./service');
const { startSite } = require('./site');

startService().then((service) => {
  const site = startSite(service.url).on('listening', () => {
    console.log(`Try http://127.0.0.1:${site.address().port}/forecast/Recife`);
  });
  process.once('SIGINT', () => site.close(() => service.server.close()));
});
