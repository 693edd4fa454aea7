/** What web_inspect() found. */
interface Outcome {
  /** The faults and notes by kind, on one line. */
  counts: string;
  /** What `acscope compare` closes with. */
  verdict: string;
  /** Whether there was any movement to judge. */
  checked: boolean;
  /** Why the file was not read to its end, or ''. */
  warning: string;
  /** Events that the inspector had no room for. */
  dropped: number;
}

/** What the worker tells the page. */
type News = { read: number } | { written: number } | { error: string } | (Outcome & { report: Blob });

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
