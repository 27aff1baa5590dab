export { writeNpy } from './npy';
export { writePng } from './png';
