// This file replaces the program's `operator new`, except under a sanitizer, which brings its own.

#include "cli/allocator.h"

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "cli/process.h"

namespace tieout {
namespace {

std::atomic<bool> exits_when_memory_runs_out = false;

}  // namespace

void ExitWhenMemoryRunsOut() { exits_when_memory_runs_out = true; }

}  // namespace tieout

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

void* operator new(size_t size) {
  if (void* const memory = std::malloc(size == 0 ? 1 : size)) return memory;
  // A large request may come from a wrong length in a damaged file. It throws, so that the reader can name the file.
  constexpr size_t kLargeBytes = 1 << 20;
  if (size < kLargeBytes && tieout::exits_when_memory_runs_out) tieout::ExitOutOfMemory();
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }

void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

#endif
