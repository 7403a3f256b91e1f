type PageData = import('./data').PageData;
