// Fibers and guarded memory, on Windows and elsewhere.
#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>
#endif

namespace texelscope {

// More than the 512 KB of local memory that a GPU gives a thread. Only the pages that it touches cost anything.
const size_t stackBytes = 1 << 20;

#ifdef _WIN32

inline char* reserve(size_t bytes, size_t guard) {
  char* start = (char*)VirtualAlloc(nullptr, bytes + 2 * guard, MEM_RESERVE, PAGE_NOACCESS);
  return start ? (char*)VirtualAlloc(start + guard, bytes, MEM_COMMIT, PAGE_READWRITE) : nullptr;
}

inline void release(char* memory, size_t, size_t guard) { VirtualFree(memory - guard, 0, MEM_RELEASE); }

struct Fiber {
  void* handle = nullptr;
  void becomeCurrent() { handle = IsThreadAFiber() ? GetCurrentFiber() : ConvertThreadToFiber(nullptr); }
  void create(void (*body)(), int) { handle = CreateFiberEx(0, stackBytes, 0, (LPFIBER_START_ROUTINE)body, nullptr); }
  void switchTo(Fiber& other) { SwitchToFiber(other.handle); }
};

#else

// Zeroed memory between two stretches that fault.
inline char* reserve(size_t bytes, size_t guard) {
  char* start = (char*)mmap(nullptr, bytes + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  if (mprotect(start + guard, bytes, PROT_READ | PROT_WRITE) == 0) return start + guard;
  munmap(start, bytes + 2 * guard);
  return nullptr;
}

inline void release(char* memory, size_t bytes, size_t guard) { munmap(memory - guard, bytes + 2 * guard); }

// A context only starts a fiber. Jumps do the switching, since swapcontext makes a system call each time.
struct Fiber {
  jmp_buf resume;
  ucontext_t* unstarted = nullptr;

  void becomeCurrent() {}

  void create(void (*body)(), int number) {
    unstarted = new ucontext_t;
    getcontext(unstarted);
    unstarted->uc_stack.ss_sp = reserve(stackBytes, 1 << 16);
    // Stacks that all began at the same offset would evict each other from the cache.
    unstarted->uc_stack.ss_size = stackBytes - number % 128 * 448;
    unstarted->uc_link = nullptr;
    makecontext(unstarted, body, 0);
  }

  void switchTo(Fiber& other) {
    if (_setjmp(resume)) return;
    ucontext_t* start = other.unstarted;
    other.unstarted = nullptr;
    if (start) setcontext(start);
    _longjmp(other.resume, 1);
  }
};

#endif

}  // namespace texelscope
