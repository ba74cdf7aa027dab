// xeno-replay over the WebAssembly in the export at $XENO_SHIP. The feed comes on standard input.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const web = `${process.env.XENO_SHIP}/ship/runtime/web`;
const { openNarrator, VoiceError } = await import(pathToFileURL(`${web}/xeno_voice.mjs`).href);
const [bank, , ...flags] = process.argv.slice(2);
const flag = (name) => (flags.includes(name) ? flags[flags.indexOf(name) + 1] : undefined);
const voices = await openNarrator(readFileSync(bank), {
  wasm: readFileSync(`${web}/xeno_voice.wasm`),
  seed: BigInt(flag("--seed")),
  voice: flag("--voice"),
  text: flag("--text"),
});
for (const line of readFileSync(0, "utf8").split(/\r\n?|\n/)) {
  try {
    voices.post(line);
  } catch (error) {
    if (!(error instanceof VoiceError)) throw error;
    if (error.status !== "unknown_event") process.exitCode = 1;
  }
}
voices.finish();
process.stdout.write(voices.recordsAsJson().map((record) => `${record}\n`).join(""));
