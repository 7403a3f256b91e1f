'use strict';
/* global Timeline, byId, make, fillList, showProfile, showStepper */

/** The findings whose time went to the loop's own work, which samples can explain. */
const SAMPLED_KINDS = ['stall', 'starvation', 'collection', 'start'];

/** @param {import('./data').Finding} finding @param {() => void} onShow */
function listFinding({ atMs, whose, summary, repeats, details }, onShow) {
  const show = make('button', `Show +${(atMs / 1000).toFixed(2)} s`);
  show.addEventListener('click', onShow);
  const owner = Object.assign(make('div', whose), { className: 'whose' });
  byId('findings').append(
    make('li', show, owner, make('strong', summary), repeats, fillList(make('ul'), details)),
  );
}

/** @param {PageData} data */
function showPage(data) {
  document.title = `${data.title} - Gyre`;
  byId('title').textContent = data.title;
  byId('headline').textContent = data.headline;
  byId('contents').textContent = data.contents;
  fillList(byId('warnings'), data.warnings);
  byId('alive-section').hidden = data.alive.length === 0;
  byId('alive-heading').textContent = data.aliveHeading;
  fillList(byId('alive'), data.alive);

  if (data.isForSteps) byId('findings').before(byId('stepper'));
  const timeline = new Timeline(data, showStepper(byId('stepper'), data.stepThrough));
  const profileOf = showProfile(data, timeline);
  timeline.onStall = profileOf;
  for (const finding of data.findings) {
    const { kind, group, atMs, durationMs } = finding;
    listFinding(finding, () => {
      if (SAMPLED_KINDS.includes(kind)) profileOf(group, atMs, atMs + durationMs);
      timeline.show(finding);
    });
  }
}

showPage(JSON.parse(byId('data').textContent));
