// Shows the head of a .vrm or .glb with three.js. It is the only module, and is loaded when a model is first dropped.

import { Box3, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";

const SIZE = 440, FIELD = 20;

/** A name without its case, its punctuation, or a prefix such as `blendShape1.` or `viseme_`; `_L` is `Left`. */
const keyOf = (name) => name.replace(/^.*\./, "").replace(/^(viseme|v)_/i, "").replace(/_L$/, "Left").replace(/_R$/, "Right")
  .replace(/[\W_]/g, "").toLowerCase();

/** For each name, the ways to set it. An expression drives morph targets itself, so it stands for those of its name. */
function settersOf(model, vrm) {
  const setters = new Map();
  model.traverse((mesh) => {
    mesh.frustumCulled = false;
    for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
      setters.set(keyOf(name), [...(setters.get(keyOf(name)) ?? []), (weight) => { mesh.morphTargetInfluences[index] = weight; }]);
    }
  });
  const expressions = (vrm?.expressionManager?.expressions ?? []).filter((expression) => expression.binds.length);
  for (const expression of expressions) setters.delete(keyOf(expression.expressionName));
  return { morphs: setters, expressions: new Map(expressions.map((expression) => [keyOf(expression.expressionName), expression])) };
}

/** The middle of the face, and the height to show round it. */
function framing(model, vrm) {
  const whole = new Box3().setFromObject(model, true), faces = new Box3();
  let head = vrm?.humanoid.getRawBoneNode("head");
  model.traverse((part) => {
    if (part.morphTargetInfluences?.length) faces.expandByObject(part, true);
    if (part.isBone && /head$/i.test(part.name)) head ??= part;
  });
  if (head) {
    const neck = head.getWorldPosition(new Vector3()), height = whole.max.y - neck.y;
    if (height > 0) return { middle: neck.setY(neck.y + height * 0.35), height: height * 1.5 };
  }
  const box = faces.isEmpty() ? whole : faces, size = box.getSize(new Vector3());
  return { middle: box.getCenter(new Vector3()).setZ(box.max.z), height: Math.max(size.x, size.y) * 1.15 || 1 };
}

export async function openStage(data) {
  if (new TextDecoder().decode(data.slice(0, 4)) !== "glTF") throw new Error("it is not a binary glTF or VRM file");
  const gltf = await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).parseAsync(data, "");
  const { vrm } = gltf.userData, model = gltf.scene;
  if (!model) throw new Error("it has no scene");
  if (vrm) VRMUtils.rotateVRM0(vrm);
  model.updateMatrixWorld(true);
  const { morphs, expressions } = settersOf(model, vrm), { middle, height } = framing(model, vrm);
  const distance = height / 2 / Math.tan((FIELD * Math.PI) / 360), camera = new PerspectiveCamera(FIELD, 1, distance / 50, distance * 50);
  const lamp = new DirectionalLight(0xffffff, 2), scene = new Scene().add(model, lamp, new HemisphereLight(0xffffff, 0x555566, 1.2));
  const renderer = new WebGLRenderer({ alpha: true, antialias: true }), canvas = renderer.domElement;
  lamp.position.set(0.5, 0.8, 1);
  renderer.setSize(SIZE, SIZE, false);
  let turn = 0, last = {};

  function pose(controls) {
    const weights = Object.entries(last = controls).map(([name, weight]) => [keyOf(name), weight]);
    for (const setters of morphs.values()) for (const set of setters) set(0);
    for (const expression of expressions.values()) expression.weight = 0;
    for (const [key, weight] of weights) if (expressions.has(key)) expressions.get(key).weight = weight;
    vrm?.update(0);
    for (const [key, weight] of weights) if (weight) for (const set of morphs.get(key) ?? []) set(weight);
    camera.position.set(Math.sin(turn), 0, Math.cos(turn)).multiplyScalar(distance).add(middle);
    camera.lookAt(middle);
    renderer.render(scene, camera);
  }

  canvas.onpointermove = (event) => { if (event.buttons === 1) { turn -= event.movementX / 80; pose(last); } };
  pose({});
  return {
    canvas, pose,
    has: (name) => morphs.has(keyOf(name)) || expressions.has(keyOf(name)),
    close() { VRMUtils.deepDispose(model); renderer.dispose(); renderer.forceContextLoss(); canvas.remove(); },
  };
}
