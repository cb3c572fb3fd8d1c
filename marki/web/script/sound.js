// Plays the click and the hum that marki/panel/sounds.py synthesises.

const AWAKE = 500; // milliseconds after the last frame with a sound, before the sound card sleeps

/** A function to call in each frame, with whether to click and whether to hum. */
export function speaker(sampleRate, click, hum) {
  const audio = new AudioContext();
  const volume = new GainNode(audio, { gain: 0 }); // of the hum, which never stops
  let humming = false;
  let timer;

  function start(bytes, outlet, loop) {
    const samples = Float32Array.from(new Int16Array(bytes.slice().buffer), (n) => n / 32768);
    const buffer = audio.createBuffer(1, samples.length, sampleRate);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(audio, { buffer, loop });
    source.connect(outlet);
    source.start();
  }

  volume.connect(audio.destination);
  start(hum, volume, true);
  audio.suspend();
  return (clicks, hums) => {
    if (clicks) start(click, audio.destination);
    if (hums !== humming) volume.gain.setTargetAtTime(Number(hums), audio.currentTime, 0.02);
    humming = hums;
    if (!clicks && !hums) return;
    audio.resume();
    clearTimeout(timer);
    timer = setTimeout(() => audio.suspend(), AWAKE);
  };
}
