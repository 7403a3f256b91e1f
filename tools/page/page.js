'use strict';
/* global byId, make, fillList, showTimeline, showStepper */

/** @param {PageData} data */
function showPage(data) {
  document.title = `${data.title} - Gyre`;
  byId('title').textContent = data.title;
  byId('headline').textContent = data.headline;
  const zoom = showTimeline(data);
  for (const { atMs, durationMs, summary, details } of data.findings) {
    const show = make('button', `Show +${(atMs / 1000).toFixed(2)} s`);
    show.addEventListener('click', () => {
      zoom(atMs - 0.3 * durationMs, atMs + 1.3 * durationMs);
      byId('timeline').focus();
    });
    byId('findings').append(
      make('li', show, make('strong', `${summary}.`), fillList(make('ul'), details)),
    );
  }
  byId('alive-section').hidden = data.alive.length === 0;
  fillList(
    byId('alive'),
    data.alive.map(({ what, count }) => (count > 1 ? `${count} x ${what}` : what)),
  );
  showStepper(byId('stepper'), data.stepThrough);
}

showPage(JSON.parse(byId('data').textContent));
