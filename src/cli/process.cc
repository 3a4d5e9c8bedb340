#include "cli/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <openssl/crypto.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "base/file.h"

namespace tieout {
namespace {

std::atomic<Job*> running = nullptr;

void ExitAtOnce(int /*signal*/) { _exit(kInterrupted); }

void OnInterrupt(int signal) {
  Job* job = running;
  if (job == nullptr) ExitAtOnce(signal);
  job->Interrupt();
  std::signal(SIGINT, ExitAtOnce);
  std::signal(SIGALRM, ExitAtOnce);
  const itimerval grace{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 600'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

/// Turns an abort for lack of memory into an error message, since GMP and the C library abort when an allocation fails.
/// Any other abort goes on once this returns.
void OnAbort(int /*signal*/) {
  if (errno == ENOMEM) ExitOutOfMemory();
}

std::terminate_handler usual_termination = nullptr;

/// Turns a `std::bad_alloc` that terminates the process into an error message. Some libraries allocate in destructors,
/// which no exception can leave.
void OnTerminate() {
  try {
    if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    ExitOutOfMemory();
  } catch (...) {
    usual_termination();
  }
  usual_termination();
}

/// Allocates for OpenSSL, which libzip and every TLS client use. It tries to report a failed allocation by allocating
/// again, and so hangs or overflows the stack.
void* ReallocateOrExit(void* old, size_t size, const char* /*file*/, int /*line*/) {
  void* const block = std::realloc(old, size);
  if (block == nullptr && size > 0) ExitOutOfMemory();
  return block;
}

void* AllocateOrExit(size_t size, const char* file, int line) { return ReallocateOrExit(nullptr, size, file, line); }

}  // namespace

void ExitOutOfMemory() {
  WriteAll(STDERR_FILENO, "tieout: error: out of memory; lower --memory-limit or --threads\n");
  _exit(kErrorStatus);
}

void PrepareProcess() {
  // The number of a closed standard descriptor would go to the next file opened, which would then receive the report.
  // So /dev/null takes its place, opened in the wrong direction so that using it still fails.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // With these two signals ignored, the write that caused one fails instead, which gives a message and exit status 2.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGABRT, OnAbort);
  CRYPTO_set_mem_functions(AllocateOrExit, ReallocateOrExit, nullptr);
  usual_termination = std::set_terminate(OnTerminate);
  // Pages and batches are allocated and freed all the time. Handing them back to the system each time
  // would cost a page fault for every 4 KiB.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

InterruptHandler::InterruptHandler(Job& job) { running = &job; }

InterruptHandler::~InterruptHandler() { running = nullptr; }

}  // namespace tieout
