// What tools/trace/html.js gives the page. Times count from the start of the run.

/** Bars that do not overlap, in order. Rows of one lane have the same name. */
export interface Row {
  name: string;
  category: string;
  /** Typed arrays in base64: Float64, Float32 and Uint32. The last indexes the group's labels. */
  startsMs: string;
  durationsMs: string;
  labels: string;
}

export interface Frame {
  name: string;
  place: string;
  kind: 'own' | 'package' | 'built-in';
}

export interface Profile {
  /** Whether all work was sampled, and not only stalls. */
  isSteady: boolean;
  /** For each sample, in base64: Float64, Float32, Uint32 and Uint32. */
  timesMs: string;
  weightsMs: string;
  stackNumbers: string;
  routeNumbers: string;
  frames: Frame[];
  /** Indexes of frames, outermost first. */
  stacks: number[][];
  routes: string[];
}

/** One loop. */
export interface Group {
  name: string;
  about: string;
  rows: Row[];
  /** The loops of a process share them, so the others say how many groups back they are. */
  labels: string[] | number;
  /** From when the JavaScript lane lacks runs. */
  cutMs?: number;
  notes: string[];
  profile?: Profile;
}

export interface Finding {
  kind: string;
  atMs: number;
  durationMs: number;
  summary: string;
  repeats: string;
  details: string[];
  group: number;
  whose: string;
}

export interface PageData {
  title: string;
  headline: string;
  warnings: string[];
  contents: string;
  findings: Finding[];
  aliveHeading: string;
  alive: string[];
  totalMs: number;
  groups: Group[];
  isForSteps: boolean;
  stepThrough: import('./stepper').StepThrough;
}
