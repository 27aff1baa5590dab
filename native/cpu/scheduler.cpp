// Runs one block at a time, each thread on a fiber. When no thread can go on without a fetch, `texelscope_step`
// returns all the waiting fetches at once, and TypeScript answers them. No JavaScript ever runs on a fiber.
#include <stdio.h>

namespace texelscope {
namespace {

const int maxThreads = 1024, warpSize = 32;
const size_t bufferGuard = 64 << 20;

enum State { ready, fetching, atBarrier, gathering, finished };

struct Thread {
  State state;
  unsigned index[3];
  unsigned mask;
  u64 brought;
  Gathered* gathered;
  Fiber fiber;
};

Fiber scheduler;
Thread threads[maxThreads];
int fiberCount, threadCount, current, votes;
Kernel* kernel;
void** arguments;
Tracer tracer;
u64 firstThread;
Entry* requests;
int requestCount;
char failure[1024];

void wait(State state) {
  threads[current].state = state;
  threads[current].fiber.switchTo(scheduler);
}

void runThreads() {
  for (;;) {
    kernel->call(arguments);
    wait(finished);
  }
}

// A register for each lane of the value, cut to the lane's width.
void narrow(Fetch& fetch, const unsigned (&registers)[4]) {
  const unsigned laneBytes = fetch.valueType >> 8 & 0xff;
  if (laneBytes >= 4 || fetch.variant >= surfaceReadFetch) memcpy(fetch.value, registers, sizeof registers);
  else for (int i = 0; i < 4; i++) memcpy((char*)fetch.value + i * laneBytes, registers + i, laneBytes);
}

// Neighbouring threads often make the same fetch, and texels cannot change during a launch.
Fetch answers[1 << 12];
const size_t questionBytes = offsetof(Fetch, value) - offsetof(Fetch, function);

Fetch& answerSlot(const Fetch& fetch) {
  const u64 hash = mix(((u64)fetch.at[0] << 32 | fetch.at[1]) + 0x9e3779b97f4a7c15ull * (fetch.at[2] + fetch.layer + fetch.slot));
  return answers[hash % (sizeof answers / sizeof *answers)];
}

void fetch(Fetch& fetch, u64 handle) {
  const bool isSurface = fetch.variant >= surfaceReadFetch;
  fetch.slot = findSlot(tracer, handle, isSurface);
  Fetch& answer = answerSlot(fetch);
  if (isSurface || memcmp(&answer.function, &fetch.function, questionBytes) != 0) {
    Entry& request = requests[requestCount++] = {tracer.slots[fetch.slot].object, fetch};
    wait(fetching);
    // Threads resume in the order in which they asked, so no new request has taken this one's place yet.
    answer = request.fetch;
  }
  narrow(fetch, answer.value);
  if (fetch.site >= 0) record(tracer, fetch, firstThread + current);
}

int barrier(int vote) {
  threads[current].brought = vote != 0;
  wait(atBarrier);
  return votes;
}

void gather(unsigned mask, u64 value, Gathered& gathered) {
  Thread& thread = threads[current];
  thread.mask = mask;
  thread.brought = value;
  thread.gathered = &gathered;
  wait(gathering);
}

void pause() { wait(ready); }

void fail(const char* message) {
  snprintf(failure, sizeof failure, "%s", message);
  wait(finished);
}

void resume(int number) {
  const volatile char* watched = (const char*)tracer.watched;
  const char before = watched ? *watched : 0;
  current = number;
  memcpy(kernel->threadIdx, threads[number].index, sizeof threads[number].index);
  scheduler.switchTo(threads[number].fiber);
  if (watched && *watched != before) *tracer.writer = firstThread + number + 1;
}

int resumeAll(State state) {
  int resumed = 0;
  for (int number = 0; number < threadCount && !*failure; number++) {
    if (threads[number].state == state) resume(number), resumed++;
  }
  return resumed;
}

// Completes the collective operations whose lanes have all come; with `partial`, those that lack some too.
bool releaseWarps(bool partial) {
  bool released = false;
  for (int number = 0; number < threadCount; number++) {
    if (threads[number].state != gathering) continue;
    const int first = number - number % warpSize;
    const unsigned mask = threads[number].mask;
    Gathered gathered = {};
    bool complete = true;
    for (int lane = 0; lane < warpSize && first + lane < threadCount; lane++) {
      const Thread& other = threads[first + lane];
      if (!(mask >> lane & 1) && first + lane != number) continue;
      if (other.state == gathering && other.mask == mask) gathered.lanes |= 1u << lane, gathered.values[lane] = other.brought;
      else complete &= other.state == finished;
    }
    if (!complete && !partial) continue;
    for (int lane = 0; lane < warpSize; lane++) {
      if (gathered.lanes >> lane & 1) *threads[first + lane].gathered = gathered, threads[first + lane].state = ready;
    }
    released = true;
  }
  return released;
}

bool releaseBarrier() {
  bool released = false;
  votes = 0;
  for (int number = 0; number < threadCount; number++) {
    if (threads[number].state != atBarrier) continue;
    votes += (int)threads[number].brought;
    threads[number].state = ready;
    released = true;
  }
  return released;
}

template <class Number>
void unflatten(Number number, const unsigned* size, unsigned* index) {
  index[0] = number % size[0];
  index[1] = number / size[0] % size[1];
  index[2] = number / size[0] / size[1];
}

}  // namespace

// `geometry` is the grid, then the block. All that the pointers lead to must stay until the launch has ended.
TEXELSCOPE_EXPORT void texelscope_prepare(Kernel* given, void** givenArguments, const unsigned* geometry,
                                          const Tracer* givenTracer, Entry* givenRequests) {
  kernel = given;
  arguments = givenArguments;
  tracer = *givenTracer;
  requests = givenRequests;
  memset(answers, 0, sizeof answers);
  *kernel->services = {fetch, barrier, gather, pause, fail};
  memcpy(kernel->gridDim, geometry, 3 * sizeof(unsigned));
  memcpy(kernel->blockDim, geometry + 3, 3 * sizeof(unsigned));
  threadCount = geometry[3] * geometry[4] * geometry[5];
  scheduler.becomeCurrent();
  for (; fiberCount < threadCount; fiberCount++) threads[fiberCount].fiber.create(runThreads, fiberCount);
  for (int number = 0; number < threadCount; number++) unflatten(number, kernel->blockDim, threads[number].index);
}

TEXELSCOPE_EXPORT void texelscope_begin(u64 block) {
  unflatten(block, kernel->gridDim, kernel->blockIdx);
  firstThread = block * threadCount;
  for (int number = 0; number < threadCount; number++) threads[number].state = ready;
}

// Returns the number of requests to answer; 0 when the block has finished; -1 when a thread has failed.
TEXELSCOPE_EXPORT int texelscope_step() {
  requestCount = 0;
  resumeAll(fetching);
  while (!requestCount && !*failure) {
    if (!resumeAll(ready) && !releaseWarps(false) && !releaseWarps(true) && !releaseBarrier()) break;
  }
  if (!requestCount) fflush(stdout);
  return *failure ? -1 : requestCount;
}

TEXELSCOPE_EXPORT const char* texelscope_failure() { return failure; }
TEXELSCOPE_EXPORT char* texelscope_allocate(size_t bytes) { return reserve(bytes, bufferGuard); }
TEXELSCOPE_EXPORT void texelscope_free(char* memory, size_t bytes) { release(memory, bytes, bufferGuard); }
TEXELSCOPE_EXPORT void texelscope_copy(void* to, const void* from, size_t bytes) { memcpy(to, from, bytes); }

TEXELSCOPE_EXPORT u64 texelscope_fingerprint(const u64* words, size_t count) {
  u64 sum = 0;
  for (size_t i = 0; i < count; i++) sum += words[i] ? mix(words[i] + mix(i)) : 0;
  return sum;
}

}  // namespace texelscope
