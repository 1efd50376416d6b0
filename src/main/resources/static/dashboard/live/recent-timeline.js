/** The duration of the timeline that is retained. */
export const WINDOW_SECONDS = 60;

/** A run of states that no segment has replaced this long after its end was not an action. */
const MAX_SEGMENT_DELAY_SECONDS = 15;

/** The recent segments of a stream. A segment arrives seconds after its end, so runs of states fill the newest part. */
export class RecentTimeline {
  /** The latest state, if there is any. */
  state;
  /** The final segments, in order. */
  segments = [];
  #runs = [];

  addMessage(message) {
    if (message.type === "state") this.#addState(message);
    if (message.type === "segment") this.segments.push(message);
  }

  /** Discards the runs of states, because the stream has ended and all its segments are known. */
  discardRuns() {
    this.#runs = [];
  }

  /** Returns the final segments, followed by the provisional ones. */
  listSegments() {
    const finalSeconds = this.segments.at(-1)?.endSeconds ?? 0;
    const provisionalSegments = this.#runs
      .filter((run) => run.label !== null && run.endSeconds > finalSeconds)
      .map((run) => ({ ...run, startSeconds: Math.max(run.startSeconds, finalSeconds) }));
    return [...this.segments, ...provisionalSegments];
  }

  #addState(state) {
    const { label, seconds, repetitions } = state;
    if (this.#runs.at(-1)?.label !== label) this.#runs.push({ label, startSeconds: this.state?.seconds ?? seconds });
    Object.assign(this.#runs.at(-1), { endSeconds: seconds, repetitions });
    this.state = state;
    this.#runs = this.#runs.filter((run) => run.endSeconds > seconds - MAX_SEGMENT_DELAY_SECONDS);
    this.segments = this.segments.filter((segment) => segment.endSeconds > seconds - WINDOW_SECONDS);
  }
}
