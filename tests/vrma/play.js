// node play.js FILE.glb NAME: prints the Khronos validator's verdict, and each morph target's weight every 10 ms
// of that animation, as three.js plays it.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const { issues } = await validator.validateBytes(bytes);
const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
const clip = animations.find(({ name }) => name === process.argv[3]);
const mixer = new AnimationMixer(scene);
mixer.clipAction(clip).play();
const weights = {};
for (let frame = 0; frame < Math.floor(clip.duration * 100); frame++) {
  mixer.setTime(frame / 100);
  scene.traverse((mesh) => {
    for (const [name, at] of Object.entries(mesh.morphTargetDictionary ?? {})) {
      (weights[`${mesh.name}/${name}`] ??= []).push(mesh.morphTargetInfluences[at]);
    }
  });
}
console.log(JSON.stringify({ faults: issues.messages.filter((message) => message.severity < 2), weights }));
