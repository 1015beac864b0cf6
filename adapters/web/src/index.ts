export { Culler, type Counters, type CullerOptions, type Explanation } from './culler.js';
export { SightlineError, type ErrorCode } from './errors.js';
export { memoryUse } from './runtime.js';
export {
  Scene,
  type Box,
  type InstanceDesc,
  type InstanceHandle,
  type MeshDesc,
  type MeshHandle,
} from './scene.js';
export { View, type ViewDesc } from './view.js';
