'use strict';

const isWorker = process.env.NODE_UNIQUE_ID !== undefined && process.send !== undefined;

module.exports = isWorker ? require('./member').cluster : require('./primary').cluster;
