// node load.js FILE.vrma: prints the Khronos validator's verdict, and the weights that three-vrm gives every 10 ms.
import { readFileSync } from "node:fs";
import { VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import validator from "gltf-validator";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

console.warn = () => {};
const bytes = new Uint8Array(readFileSync(process.argv[2]));
const { issues } = await validator.validateBytes(bytes);
const loader = new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser));
const [animation] = (await loader.parseAsync(bytes.buffer, "")).userData.vrmAnimations;
const weights = {};
for (const [name, track] of [...animation.expressionTracks.preset, ...animation.expressionTracks.custom]) {
  const curve = track.createInterpolant();
  weights[name] = Array.from({ length: Math.floor(animation.duration * 100) }, (_, frame) => curve.evaluate(frame / 100)[0]);
}
console.log(JSON.stringify({ faults: issues.messages.filter((message) => message.severity < 2), weights, hips: animation.restHipsPosition.toArray() }));
