import { setTimeout as sleep } from "node:timers/promises";
import { followStage, missingSettings, openStage } from "./cluster";
import { type Figures, millisOf, spread } from "./measure";
import { launchBrowser } from "./tools";

const SAMPLES = 20;

/** A stack may follow a line of text, so Retrace waits for one. It need not after JSON. */
const FORMATS = {
  json: missingSettings,
  klog: (namespace: string, settings: string): string => {
    const [, month, day, time] = /-(\d+)-(\d+)T(.+)Z/.exec(new Date().toISOString()) ?? [];
    const error = JSON.stringify(`reading settings: ConfigMap "${settings}" not found`);
    return `E${month}${day} ${time}000       1 controller.go:316] "Reconciler error" err=${error} controllerKind="Widget" namespace="${namespace}" name="app-0"\n`;
  },
};

/** From a container printing a new failure to its row being in the open overview. */
export async function latency(): Promise<Figures> {
  const stage = await openStage("latency");
  const print = await stage.runPrinter("quiet");
  const retrace = await followStage(stage, 1);
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(`${retrace.url}/?namespace=${stage.namespace}`);

  const figures: Figures = {};
  for (const [format, write] of Object.entries(FORMATS)) {
    const samples: number[] = [];
    for (let sample = 0; sample < SAMPLES; sample += 1) {
      // Uneven, so that samples fall in every phase of the collector's timers.
      await sleep(700 + ((sample * 137) % 500));
      const name = `${format}-${sample}-x`;
      const shown = page.waitForFunction((text) => document.querySelector("main")?.textContent?.includes(text), name, {
        polling: 20,
      });
      samples.push(
        await millisOf(() => {
          print(write(stage.namespace, name));
          return shown;
        }),
      );
    }
    figures[`${format} line written to row in the browser`] = spread(samples);
  }
  await Promise.all([browser.close(), retrace.stop(), stage.clear()]);
  return figures;
}
