// Stands in for a CUDA program with the library in it: plays the script in a JSON file against a pretended device.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const { memory = {}, objects = [], variables = {}, steps } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const allocations = Object.entries(memory).map(([base, hex]) => ({
  base: Number(base),
  bytes: Buffer.from(hex, 'hex'),
}));
const socket = connect(`${process.env.TEXELSCOPE_CAPTURE}/socket`);
const requests = createInterface({ input: socket })[Symbol.asyncIterator]();
const send = (message) => socket.write(`${JSON.stringify(message)}\n`);

const kernels = new Map();
const state = { kernel: undefined, counted: 0, wanted: 0, fault: undefined };
const allocationAt = (address) =>
  allocations.find(({ base, bytes }) => address >= base && address < base + bytes.length);

const answers = {
  check: () => null,
  guard: () => null,
  count: (launch) => ([state.kernel.isCounted, state.wanted] = [true, Number(launch)]),
  device: () => ({ name: 'Simulated GPU', attributes: [] }),
  synchronize() {
    if (state.fault) throw new Error(state.fault);
  },
  objects: (...handles) => objects.filter(({ life }) => handles.includes(String(life.handle))),
  allocations: (...addresses) =>
    addresses.flatMap((each) => allocationAt(Number(each)) ?? []).map(({ base, bytes }) => [base, bytes.length]),
  variable: (name) => variables[name] ?? null,
  copy(address, length, position, ...path) {
    const { base, bytes } = allocationAt(Number(address));
    const file = openSync(path.join(' '), 'r+');
    writeSync(file, bytes, address - base, Number(length), Number(position));
    closeSync(file);
  },
};

async function report(event, details) {
  send({ event, details });
  for (let line; (line = (await requests.next()).value) !== 'resume';) {
    const [verb, ...values] = line.split(' ');
    try {
      send({ value: answers[verb](...values) ?? null });
    } catch (error) {
      send({ error: error.message });
    }
  }
}

async function launch({ launch: given, writes = {}, fault, crash }) {
  const isNew = !kernels.has(given.signature);
  if (isNew) kernels.set(given.signature, { id: kernels.size, launches: 0 });
  const kernel = (state.kernel = kernels.get(given.signature));
  const details = { ...given, kernel: kernel.id };
  if (isNew) await report('kernel', details);
  kernel.launches++;
  const isWanted = kernel.isCounted && ++state.counted === state.wanted;
  if (isWanted) await report('before', { launch: details, recording: false });
  if (crash) process.kill(process.pid, 'SIGKILL');
  for (const [address, hex] of Object.entries(writes)) {
    const { base, bytes } = allocationAt(Number(address));
    bytes.write(hex, address - base, 'hex');
  }
  state.fault = fault;
  if (isWanted) await report('after', null);
}

await report('start', null);
const ending = { graphLaunches: 0, leaks: [] };
for (const step of steps) {
  if (step.launch) await launch(step);
  if (step.event) await report(step.event, step.details);
  if (step.print) console.log(step.print);
  process.exitCode = step.status ?? process.exitCode;
  Object.assign(ending, step.ending);
}
await report('exit', { ...ending, counts: [...kernels.values()].map(({ launches }) => [launches, 0]) });
socket.end();
