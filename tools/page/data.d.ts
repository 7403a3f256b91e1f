// What tools/trace/html.js gives the page.

export interface Lane {
  name: string;
  category: string;
  /** Typed arrays in base64: Float64, Float32 and Uint32. The last indexes `PageData.labels`. */
  startsMs: string;
  durationsMs: string;
  labels: string;
}

export interface PageData {
  title: string;
  headline: string;
  findings: { atMs: number; durationMs: number; summary: string; details: string[] }[];
  alive: { what: string; count: number }[];
  lanes: Lane[];
  labels: string[];
  stepThrough: import('./stepper').StepThrough;
}
