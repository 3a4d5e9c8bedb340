// The entry points of libFuzzer. TIEOUT_FUZZ_TARGET names the target.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "support/target.h"
#include "tieout/error.h"

namespace tieout::fuzz {
namespace {

/// Makes the process end if it creates a socket. No target should need one, whatever input is generated.
void ForbidSockets() {
  std::array<sock_filter, 4> steps = {{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program = {.len = steps.size(), .filter = steps.data()};
  Require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0,
          "the system lets a process give up sockets");
}

Target Start() {
  ForbidSockets();
  const char* const name = std::getenv("TIEOUT_FUZZ_TARGET");
  return TargetNamed(name == nullptr ? "" : name);
}

}  // namespace
}  // namespace tieout::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const tieout::fuzz::Target kTarget = tieout::fuzz::Start();
  try {
    kTarget({reinterpret_cast<const char*>(bytes), size});
  } catch (const tieout::Error&) {
    return 0;
  }
  return 0;
}
