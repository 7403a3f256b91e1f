const error = thrown(() => {
  let text = 'x'.repeat(1024);
  for (let n = 0; n < 24; n++) text += text;
});
same([error.name, error.message], ['RangeError', 'Invalid string length']);
