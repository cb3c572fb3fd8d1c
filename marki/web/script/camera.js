// The device's camera, for marki/exhibit/camera.py. Its pictures go to the page's own Python.

import { pixelsOf } from "./files.js";

const CAMERA_SIDE = 480; // pixels
const BETWEEN_PICTURES = 100; // milliseconds
const REASONS = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
  TypeError: "missing", // a browser offers none to a page that came by plain HTTP
};

export class Camera {
  #session = null; // aborted to stop the camera

  /** `send` takes the panel's events. No picture is taken while `busy()` says that one waits. */
  constructor(send, busy) {
    Object.assign(this, { send, busy });
  }

  /** Start the camera, which asks the user's permission, or stop it. */
  async switch(on) {
    this.#session?.abort();
    this.#session = on ? new AbortController() : null;
    if (!on) return;
    const { signal } = this.#session;
    try {
      await this.#film(signal);
    } catch (error) {
      if (!signal.aborted) this.stop(REASONS[error.name] ?? "failed");
    }
  }

  /** Stop a running camera, and tell the panel why. */
  stop(reason) {
    if (!this.#session) return;
    this.switch(false);
    this.send({ kind: "camera stopped", reason });
  }

  async #film(signal) {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640 } });
    const [track] = stream.getVideoTracks();
    if (signal.aborted) return track.stop();
    signal.addEventListener("abort", () => track.stop());
    track.addEventListener("ended", () => this.stop("failed"), { signal });
    const video = document.createElement("video");
    await Object.assign(video, { srcObject: stream, muted: true, playsInline: true }).play();
    while (!signal.aborted) {
      const size = [video.videoWidth, video.videoHeight];
      if (size[0] && !this.busy()) {
        this.send({ kind: "camera", ...pixelsOf(video, size, CAMERA_SIDE) });
      }
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_PICTURES));
    }
  }
}
