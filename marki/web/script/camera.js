// The device's camera, for marki/exhibit/camera.py. Its pictures go to the page's own Python.

import { pixelsOf } from "./files.js";

const CAMERA_SIDE = 480; // pixels
const BETWEEN_PICTURES = 100; // milliseconds

/** Ask for the camera, send its pictures for as long as they are wanted, and say why it stopped. */
export async function film(pump) {
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640 } });
    const video = document.createElement("video");
    await Object.assign(video, { srcObject: stream, muted: true, playsInline: true }).play();
    while (pump.reply.filming && pump.inSight() && stream.active) {
      if (video.videoWidth && !pump.events.length) {
        pump.send("camera", pixelsOf(video, [video.videoWidth, video.videoHeight], CAMERA_SIDE));
      }
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_PICTURES));
    }
    pump.send("camera stopped", stream.active ? "hidden" : "ended");
  } catch (error) {
    pump.send("camera stopped", error.name);
  }
  stream?.getTracks()[0].stop();
}
