declare const uPlot: typeof import('uplot');
type PageData = import('./data').PageData;
