'use strict';
// The step-through, in headless Chromium, against what its program really did.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { openPage } = require('../../support/page');
const { root, needsNode26, engines } = require('../../support/programs');
const { randomProgram } = require('./random-program');

const QUEUES = ['nextTick', 'microtask', 'timer', 'immediate'];
const caseFile = (name) => path.join(root, 'test/cases/steps', `${name}.js`);

// Presses Next to the end, and reads the page at each step.
const READ_STEPS = `(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((each) => each.textContent);
  const steps = [];
  for (let isLast = false; !isLast; byId('next').click()) {
    isLast = byId('next').ariaDisabled === 'true';
    const running = all('#source .running')[0];
    steps.push({
      what: byId('step').textContent,
      why: byId('why').textContent,
      phase: texts('#ring [aria-current=true]')[0],
      line: running && all('#source li').indexOf(running) + 1,
      code: running?.textContent,
      stack: texts('#stack li > :first-child'),
      delays: texts('#list-timer b'),
      printed: texts('#output .new')[0],
      outputLength: byId('output').textContent.length,
      ...Object.fromEntries(all('[id^=list-]').map(({ id }) => [id.slice(5), texts('#' + id + ' li > :first-child')])),
    });
  }
  return steps;
})()`;

async function stepsOf(t, words, files) {
  const page = await openPage(t, ['explain', '--no-explore', ...words], files);
  const steps = await page.evaluate(READ_STEPS);
  for (const { why } of steps) assert.match(why, /^[A-Z].*\.$/);
  return { page, steps, prints: steps.filter(({ printed }) => printed) };
}

// Whatever runs was the first in its queue, and is alone on the stack.
function checkRuns(steps) {
  for (const [index, { what, stack }] of steps.entries()) {
    const [, noun, name] = /The (tick|microtask|timer|immediate) runs: (.*)\.$/.exec(what) ?? [];
    if (noun === undefined) continue;
    assert.equal(steps[index - 1][noun === 'tick' ? 'nextTick' : noun][0], name, what);
    assert.equal(stack.length, 1);
  }
}

for (const { title, target } of engines.slice(0, 2)) {
  for (const seed of [1, 2, 3, 4]) {
    test(`random program ${seed} is shown as it ran, on ${title}`, needsNode26, async (t) => {
      const { steps, prints } = await stepsOf(t, [...target, 'app.js'], {
        'app.js': randomProgram(seed * 7919),
      });
      assert.ok(prints.length > 3);
      let outputLength = 0;
      for (const step of prints) {
        const { line, stack, waits } = JSON.parse(step.printed);
        assert.deepEqual([step.line, step.stack], [line, stack]);
        for (const queue of QUEUES) {
          const [shown, real] = [step[queue], waits[queue]].map((list) =>
            queue === 'timer' ? list.toSorted() : list,
          );
          assert.deepEqual(shown, real, `${queue} at ${step.what}`);
        }
        assert.equal(step.outputLength, (outputLength += step.printed.length));
      }
      checkRuns(steps);
      for (const { what, code } of steps) {
        const name =
          /(?:runs: |timer for |\. )(f\d+)(?: joins the (?:nextTick|imm)| starts| is called|\.$)/.exec(
            what,
          )?.[1];
        if (name) assert.match(code, new RegExp(`\\b${name}\\b`), what);
      }
    });
  }

  test(`each print has its line and its callers, on ${title}`, needsNode26, async (t) => {
    const { prints } = await stepsOf(t, [...target, caseFile('nested-calls')]);
    assert.deepEqual(
      prints.map(({ line, stack }) => `${line} ${stack}`),
      [
        '10 (script)',
        '4 inner,outer,(script)',
        '8 outer,(script)',
        '12 (script)',
        '4 inner,outer,later',
        '8 outer,later',
      ],
    );
  });

  test(
    `a job goes through the pool, and its callback is gone when the next runs, on ${title}`,
    needsNode26,
    async (t) => {
      const { steps, prints } = await stepsOf(t, [...target, caseFile('scheduler-has-returned')]);
      assert.deepEqual(
        prints.map(({ stack, phase }) => `${phase} ${stack}`),
        ['poll afterStat', 'poll onTick', 'poll onPromise', 'check (anonymous)'],
      );
      assert.deepEqual([prints[0].nextTick, prints[0].microtask], [['onTick'], ['onPromise']]);
      const places = steps.map((step) =>
        ['queued', 'running', 'finished'].find((list) => step[list].length > 0),
      );
      assert.match([...new Set(places)].join(), /^,queued(,running)?(,finished)?$/);
      checkRuns(steps);
    },
  );

  test(
    `timers wait soonest first, until they run or are cleared, on ${title}`,
    needsNode26,
    async (t) => {
      const { steps } = await stepsOf(t, [...target, caseFile('timers-of-every-kind')]);
      const full = steps.find(({ timer }) => timer.length === 4);
      assert.deepEqual(full.timer, ['fast', 'beat', 'slow', 'never']);
      assert.deepEqual(full.delays, ['10 ms', 'every 40 ms', '300 ms', '5000 ms']);
      const cleared = steps.filter(({ what }) => what.includes('is cleared'));
      assert.deepEqual(
        cleared.map(({ line }) => line),
        [20, 16],
      );
      assert.ok(!cleared[0].timer.includes('never') && !steps.at(-1).timer.includes('beat'));
      assert.equal(
        steps.filter(({ what, timer }) => what.includes('again') && timer.includes('beat')).length,
        2,
      );
      checkRuns(steps);
    },
  );

  test(`an await waits in the microtask queue, on ${title}`, needsNode26, async (t) => {
    const { steps, prints } = await stepsOf(t, [...target, 'app.mjs'], {
      'app.mjs': `async function work() {\n  await null;\n  console.log('b');\n}\nwork();\nconsole.log('a');`,
    });
    assert.deepEqual(prints[0].microtask, ['the rest of work, after await']);
    assert.deepEqual([steps[1].line, steps[1].stack], [2, ['work', '(script)']]);
    assert.equal(steps[steps.indexOf(prints[1]) - 1].line, 2);
    assert.deepEqual(prints[1].stack, ['work']);
  });

  test(
    `the microtasks that promises take for themselves are shown, on ${title}`,
    needsNode26,
    async (t) => {
      const { steps } = await stepsOf(t, [...target, 'app.mjs'], {
        'app.mjs': `let open;
        const gate = new Promise((resolve) => (open = resolve));
        setImmediate(function later() { open(Promise.resolve()); process.nextTick(function tick() {}); });
        await Promise.all([gate]);
        await Promise.resolve().then(function gives() { console.log(); return Promise.resolve(); });
        process.nextTick(function last() {});`,
      });
      const [follow, pass] = ['follow another', 'pass its result on'].map(
        (act) => `a promise's step to ${act}`,
      );
      const rest = 'the rest of a function, after await';
      assert.deepEqual(
        steps.flatMap(({ what }) => /runs: (.*)\.$/.exec(what)?.[1] ?? []),
        [
          'later',
          'tick',
          follow,
          pass,
          'a step of Promise.all or its like',
          rest,
          'gives',
          follow,
          pass,
          rest,
          'last',
        ],
      );
      checkRuns(steps);
      assert.deepEqual(steps.find(({ what }) => what.includes('runs: later')).microtask, []);
      assert.match(steps[0].why, /^An ES module/);
      assert.match(
        steps.find(({ what }) => what.includes('last joins')).why,
        /after all that joins/,
      );
    },
  );

  test(`a long run is shown whole, on ${title}`, needsNode26, async (t) => {
    const page = await openPage(t, [
      'explain',
      '--no-explore',
      ...target,
      caseFile('more-than-the-page-shows'),
    ]);
    await page.keyboard.press('n');
    assert.equal(await page.locator('#list-timer li').count(), 20);
    await page.keyboard.press('End');
    assert.match(await page.textContent('#output'), /^x{5000}END\n[^]*\nline 1000\nTHE END\n$/);
  });
}

test('what is cut is said: the steps, and a deep stack', needsNode26, async (t) => {
  const page = await openPage(t, ['explain', '--no-explore', 'app.js'], {
    'app.js': `const down = (n) => (n ? down(n - 1) : console.log('deep'), n);\ndown(100);
      for (let i = 0; i < 20000; i++) console.log(i);`,
  });
  await page.keyboard.press('n');
  assert.match(await page.textContent('#stack li:last-child'), /^\.\.\.and \d+ more$/);
  await page.keyboard.press('End');
  assert.match(await page.textContent('#step'), /the steps end here/);
});

test('the last step of a stuck program is within its callback', needsNode26, async (t) => {
  const page = await openPage(t, ['trace', '--for', '700ms', caseFile('still-running-at-the-end')]);
  await page.locator('#position').press('End');
  assert.match(await page.textContent('#step'), /stuck is still running/);
  assert.equal(await page.textContent('#stack'), 'stuck');
  assert.equal(await page.textContent('#list-timer'), '');
});

test('each child and worker has its own steps', needsNode26, async (t) => {
  const page = await openPage(t, [
    'explain',
    '--no-explore',
    caseFile('two-children-and-a-worker'),
  ]);
  const files = [];
  for (const value of await page.$$eval('#loop option', (all) => all.map((each) => each.value))) {
    await page.selectOption('#loop', value);
    await page.locator('#position').press('End');
    files.push(path.basename(await page.textContent('.panel-source h3')));
  }
  assert.deepEqual(files.sort(), [
    'indexer.js',
    'mailer.js',
    'resizer.js',
    'two-children-and-a-worker.js',
  ]);
});

test(
  'lines whose order is not guaranteed are marked, and source and output can be left out',
  needsNode26,
  async (t) => {
    const files = {
      'app.js': `\ufeffconsole.log('first'); // sécret\r\nsetTimeout(() => console.log('timeout'));\r\nsetImmediate(() => console.log('immediate'));\r\n`,
    };
    const page = await openPage(t, ['explain', 'app.js'], files);
    await page.keyboard.press('End');
    assert.deepEqual((await page.locator('#output .swap').allTextContents()).sort(), [
      'immediate\n',
      'timeout\n',
    ]);
    assert.equal(await page.textContent('#source li'), "console.log('first'); // sécret");
    const bare = await openPage(t, ['explain', '--leave-out', 'source,output', 'app.js'], files);
    assert.doesNotMatch(await bare.textContent('#data'), /sécret|first\\n|timeout/);
  },
);
