// Stands in for the C library's functions, and fails those that the plan names.

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "plan.h"

namespace tieout {
namespace {

bool Fails(Call kind, const char* function) {
  if (plan == nullptr || plan->kind != kind) return false;
  const int64_t call = ++plan->calls;
  if (plan->first == 0 || call < plan->first || (call > plan->first && !plan->lasts)) return false;
  if (call == plan->first) plan->failed_function = function;
  errno = kind == Call::kAllocation ? ENOMEM : (kind == Call::kWrite && plan->lasts ? ENOSPC : EIO);
  return true;
}

Call KindOfOpen(int flags) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? Call::kWrite : Call::kRead;
}

}  // namespace

// The asm label gives each stand-in the library function's symbol without clashing with its declaration.
#define STAND_IN(name, Result, parameters)    \
  Result StandIn##name parameters asm(#name); \
  Result StandIn##name parameters

#define REAL(name)                                            \
  [] {                                                        \
    static void* const kReal = dlsym(RTLD_NEXT, #name);       \
    return reinterpret_cast<decltype(&StandIn##name)>(kReal); \
  }()

#define FAILING(kind, name, Result, failure, parameters, arguments) \
  STAND_IN(name, Result, parameters) { return Fails(kind, #name) ? failure : REAL(name) arguments; }

// These cannot be looked up with dlsym, which allocates.
#define ALLOCATING(name, parameters, arguments)     \
  void* Real##name parameters asm("__libc_" #name); \
  STAND_IN(name, void*, parameters) { return Fails(Call::kAllocation, #name) ? nullptr : Real##name arguments; }

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the C library names these.
// clang-format off
FAILING(Call::kRead, read, ssize_t, -1, (int file, void* to, size_t size), (file, to, size))
FAILING(Call::kRead, pread, ssize_t, -1, (int file, void* to, size_t size, off_t at), (file, to, size, at))
FAILING(Call::kRead, pread64, ssize_t, -1, (int file, void* to, size_t size, off_t at), (file, to, size, at))
FAILING(Call::kRead, readdir, dirent*, nullptr, (DIR* folder), (folder))
FAILING(Call::kRead, stat, int, -1, (const char* path, void* to), (path, to))
FAILING(Call::kRead, lstat, int, -1, (const char* path, void* to), (path, to))
FAILING(Call::kRead, fstat, int, -1, (int file, void* to), (file, to))
FAILING(Call::kRead, __xstat, int, -1, (int version, const char* path, void* to), (version, path, to))
FAILING(KindOfOpen(flags), open, int, -1, (const char* path, int flags, mode_t mode), (path, flags, mode))
FAILING(KindOfOpen(flags), open64, int, -1, (const char* path, int flags, mode_t mode), (path, flags, mode))
FAILING(KindOfOpen(flags), openat, int, -1, (int in, const char* path, int flags, mode_t mode), (in, path, flags, mode))

FAILING(Call::kWrite, pwrite64, ssize_t, -1, (int file, const void* from, size_t size, off_t at), (file, from, size, at))
FAILING(Call::kWrite, fsync, int, -1, (int file), (file))
FAILING(Call::kWrite, fdatasync, int, -1, (int file), (file))
FAILING(Call::kWrite, mkdir, int, -1, (const char* path, mode_t mode), (path, mode))
FAILING(Call::kWrite, mkostemp, int, -1, (char* path, int flags), (path, flags))
FAILING(Call::kWrite, rename, int, -1, (const char* from, const char* to), (from, to))
FAILING(Call::kWrite, linkat, int, -1, (int in, const char* from, int into, const char* to, int flags), (in, from, into, to, flags))

ALLOCATING(malloc, (size_t size), (size))
ALLOCATING(calloc, (size_t count, size_t size), (count, size))
ALLOCATING(realloc, (void* old, size_t size), (old, size))
FAILING(Call::kAllocation, aligned_alloc, void*, nullptr, (size_t alignment, size_t size), (alignment, size))
FAILING(Call::kAllocation, posix_memalign, int, ENOMEM, (void** to, size_t alignment, size_t size), (to, alignment, size))
FAILING(Call::kAllocation, mmap, void*, MAP_FAILED, (void* at, size_t size, int access, int flags, int file, off_t offset), (at, size, access, flags, file, offset))
FAILING(Call::kAllocation, pthread_create, int, EAGAIN, (pthread_t* thread, const void* how, void* (*run)(void*), void* with), (thread, how, run, with))
// clang-format on

/// Writes only half of a long buffer, as the system may, so that a write can fail midway. Writes to stderr never fail.
STAND_IN(write, ssize_t, (int file, const void* from, size_t size)) {
  constexpr size_t kLeastToHalve = 200;
  if (file != STDERR_FILENO && Fails(Call::kWrite, "write")) return -1;
  return REAL(write)(file, from, plan != nullptr && size >= kLeastToHalve ? size / 2 : size);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

}  // namespace tieout
