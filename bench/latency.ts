import { setTimeout as sleep } from "node:timers/promises";
import { followStage, missingSettings, openStage } from "./cluster";
import { type Figures, millisOf, spread } from "./measure";
import { launchBrowser } from "./tools";

const SAMPLES = 30;

/** From a container printing a new failure to its row being in the open overview. */
export async function latency(): Promise<Figures> {
  const stage = await openStage("latency");
  const print = await stage.runPrinter("quiet");
  const retrace = await followStage(stage, 1);
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(`${retrace.url}/?namespace=${stage.namespace}`);

  const samples: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    // Uneven, so that samples fall in every phase of the collector's timers.
    await sleep(1500 + ((sample * 137) % 1000));
    const name = `settings-${sample}-x`;
    const shown = page.waitForFunction((text) => document.querySelector("main")?.textContent?.includes(text), name, {
      polling: 20,
    });
    samples.push(
      await millisOf(() => {
        print(missingSettings(stage.namespace, name));
        return shown;
      }),
    );
  }
  await Promise.all([browser.close(), retrace.stop(), stage.clear()]);
  return { "line written to row in the browser": spread(samples) };
}
