const KEYSTROKE_MS = 60;

/** Runs a job after a pause, one at a time, so that typing never queues up work and answers arrive in order. */
export class Refresher {
  private wanted = 0;
  private busy = false;
  private timer: NodeJS.Timeout | undefined;

  /** The job must drop its result unless `isLatest()`, since it is about to be run again. */
  constructor(
    private readonly job: (isLatest: () => boolean) => Promise<void>,
    private readonly pauseMs = KEYSTROKE_MS,
  ) {}

  request(): void {
    this.wanted += 1;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.run(), this.pauseMs);
  }

  private async run(): Promise<void> {
    if (this.busy) {
      this.timer = setTimeout(() => void this.run(), this.pauseMs);
      return;
    }
    const mine = this.wanted;
    this.busy = true;
    try {
      await this.job(() => mine === this.wanted);
    } finally {
      this.busy = false;
    }
  }

  dispose(): void {
    this.wanted += 1;
    clearTimeout(this.timer);
  }
}
