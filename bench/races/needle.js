// needle#374: each chunk is decoded alone, which ruins a character that arrives in two pieces.
const http = require('node:http');
const needle = require(process.argv[2]);

const page = 'Привет, мир! こんにちは、世界。Γειά σου, κόσμε!\n'.repeat(20);
const server = http.createServer((req, res) => {
  res.setHeader('Content-Type', 'text/plain; charset=utf-8');
  res.end(page);
});

server.listen(0, '127.0.0.1', () => {
  needle.get(`http://127.0.0.1:${server.address().port}/`, (error, res, body) => {
    if (error) throw error;
    if (body === page) process.exit(0);
    console.log('RACE: the text was garbled');
    process.exit(1);
  });
});
