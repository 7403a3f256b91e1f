// Tags, the choice of a locale, and what the classes refuse.
const show = (action) => {
  try {
    console.log(JSON.stringify(action()));
  } catch (error) {
    console.log(`${error}`);
  }
};

show(() => Intl.getCanonicalLocales(['iw-il', 'SH', 'hy-SU', 'de-u-nu-latn-kn-true', 'he-IL']));
show(() => Intl.NumberFormat.supportedLocalesOf(['tlh', 'de-XX', 'zh-TW']));
show(() => new Intl.NumberFormat(['tlh', 'de-XX-u-nu-thai-ca-roc']).resolvedOptions());
show(() => new Intl.Collator('de-u-co-phonebk-kn', { numeric: false }).resolvedOptions());
show(() => new Intl.DateTimeFormat('en-u-hc-h23', { hour: 'numeric' }).resolvedOptions().hourCycle);
const locale = new Intl.Locale('ar', { region: 'eg', calendar: 'islamicc', firstDayOfWeek: 1 });
show(() => [`${locale.maximize()}`, locale.getTextInfo(), locale.getTimeZones()]);
show(() => Intl.supportedValuesOf('calendar').includes('gregory'));

show(() => new Intl.Collator('en_US'));
show(() => new Intl.NumberFormat('en', { style: 'unit', unit: 'furlong' }));
show(() => new Date(0).toLocaleDateString('en', { timeStyle: 'short' }));
show(() => (1).toLocaleString('en', { notation: 'roman' }));
show(() => Intl.ListFormat());
show(() => Intl.PluralRules.prototype.select.call({}, 1));

// A formatter that is reused must notice that its options have changed.
const options = { maximumFractionDigits: 1 };
show(() =>
  [1, 2].map((n) => ((options.maximumFractionDigits = n), (0.126).toLocaleString('de', options))),
);
show(() => [/(\d+)/.test('a12'), 'a'.localeCompare('b', 'sv'), Intl.Collator('fi') && RegExp.$1]);
show(() => require('node:vm').runInNewContext('new Intl.NumberFormat("de").format(0.5)'));
