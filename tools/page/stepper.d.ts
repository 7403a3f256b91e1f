// What tools/steps gives the step-through.

export interface SourceFile {
  path: string;
  lines?: string[];
  /** Why there are no lines. */
  absence?: string;
}

export interface Place {
  /** An index of `StepThrough.files`. */
  file: number;
  line: number;
}

export interface StackFrame {
  name: string;
  place?: Place;
}

export interface Step {
  kind: 'run' | 'print' | 'queue' | 'cancel' | 'job' | 'pool' | 'sleep' | 'end';
  what: string;
  why: string;
  turn: number;
  phase: string;
  /** That of the running callback. */
  queue: string;
  /** Innermost first. */
  stack: StackFrame[];
  line?: Place;
  /** Where the callback or job that the step is about was handed over. */
  given?: Place;
  output?: string;
  lostOutput?: string;
  /** How its output came in another order in some other run. */
  swap?: string;
}

/** Something that waits in a list, from one step until another. */
export interface Item {
  list: string;
  text: string;
  note?: string;
  place?: Place;
  from: number;
  to: number;
}

export interface LoopSteps {
  name: string;
  steps: Step[];
  items: Item[];
  /** The lists that the record does not tell of. */
  unknown: string[];
}

export interface StepThrough {
  loops: LoopSteps[];
  files: SourceFile[];
  remarks: string[];
}
