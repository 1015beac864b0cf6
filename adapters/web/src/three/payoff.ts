/** Frames from one look at the gain to the next. */
const period = 32;
/** The culler needs this many frames after a rest to find its occluders again. */
const warmUp = 4;
/** Checking a kept object costs about this share of drawing it. */
const checkingShare = 1 / 8;

/**
 * The library backs off when occlusion costs more than it saves, but it does not know of the
 * adapter's own checks. This rests the whole pass while it saves less than those cost. It goes by
 * counts of what three.js would have drawn, in units of one draw.
 */
export class Payoff {
  /** What must still be saved in this frame to show a gain. Nothing is counted once it is 0. */
  owed = 0;
  private frame = 0;
  private restUntil = 0;

  constructor(private readonly drawsPerTriangle: number) {}

  /** Begins a frame, and returns whether it is one of rest. */
  rests(): boolean {
    if (this.owed > 0) this.restUntil = this.frame + period - warmUp;
    this.owed = 0;
    return this.frame++ < this.restUntil;
  }

  noteKept(count: number): void {
    if (this.frame % period === warmUp) this.owed = count * checkingShare;
  }

  noteSaved(triangles: number): void {
    this.owed = Math.max(this.owed - 1 - triangles * this.drawsPerTriangle, 0);
  }
}
