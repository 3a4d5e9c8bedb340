// tieout_replay TARGET FILE... runs a fuzz target on given inputs, in a build without libFuzzer.

#include <cstdio>
#include <span>

#include "base/file.h"
#include "support/reading.h"
#include "support/target.h"
#include "tieout/error.h"

int main(int count, char** arguments) {
  using namespace tieout;
  const fuzz::Target target = fuzz::TargetNamed(count > 1 ? arguments[1] : "");
  Context context(fuzz::ResourcesWith());
  for (const char* path : std::span(arguments, count).subspan(2)) {
    const std::shared_ptr<File> file = OpenFile(path, context);
    const Buffer input = file->Read(0, file->size());
    // The path is printed first, so that a crash shows which input caused it.
    std::printf("%s: ", path);
    std::fflush(stdout);
    try {
      target(input.view());
      std::puts("taken");
    } catch (const Error& error) {
      std::printf("refused: %s\n", error.what());
    }
  }
}
