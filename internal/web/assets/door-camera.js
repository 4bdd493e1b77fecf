// Reads QR codes from a phone's camera.

/** A code counts as shown anew once it has been out of sight for so many milliseconds. */
const GONE = 4000;

/**
 * @param {HTMLVideoElement} video
 * @param {(code: string) => void} onCode
 * @returns {Promise<() => void>} Turns the camera off.
 */
export async function startCamera(video, onCode) {
  /** @type {{ default: typeof import("qr-scanner").default }} */
  const { default: QrScanner } = await import(new URL("qr-scanner.min.js", import.meta.url).href);
  const engine = await QrScanner.createQrEngine();
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  Object.assign(video, { srcObject: stream, hidden: false });
  await video.play();

  /** @type {Map<string, number>} */
  const seen = new Map();
  const canvas = document.createElement("canvas");

  async function look() {
    while (stream.active) {
      const found = await QrScanner.scanImage(video, { qrEngine: engine, canvas }).catch(() => null);
      for (const [code, at] of seen) if (performance.now() - at > GONE) seen.delete(code);
      if (found && !seen.has(found.data)) onCode(found.data);
      if (found) seen.set(found.data, performance.now());
      await new Promise((next) => setTimeout(next, 120));
    }
    if (engine instanceof Worker) engine.terminate();
  }
  look();

  return () => {
    for (const track of stream.getTracks()) track.stop();
    video.hidden = true;
  };
}
