#include "api/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "base/context.h"
#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "tieout/result.h"

namespace tieout {
namespace {

std::string Describe(const Progress::Stage& stage) {
  constexpr uint64_t kBarWidth = 20;
  std::string line = stage.name + "  ";
  const uint64_t done = std::min(stage.steps_done, stage.steps);
  for (uint64_t cell = 0; stage.steps > 0 && cell < kBarWidth; ++cell)
    line += cell < done * kBarWidth / stage.steps ? "█" : "░";
  if (stage.rows > 0)
    line += fmt::format("  {} rows  {:.1f} M/s", WithCommas(stage.rows),
                        static_cast<double>(stage.rows) / stage.seconds / 1e6);
  if (stage.bytes > 0) {
    line += fmt::format("  {}  {}/s", PrintSize(stage.bytes),
                        PrintSize(static_cast<uint64_t>(static_cast<double>(stage.bytes) / stage.seconds)));
  }
  if (done == 0) return line;
  const auto seconds = static_cast<uint64_t>(
      std::ceil(stage.seconds * static_cast<double>(stage.steps - done) / static_cast<double>(done)));
  return line + (seconds < 120 ? fmt::format("  {} s left", seconds) : fmt::format("  {} min left", seconds / 60));
}

void Paint(const std::stop_token& stop, const Progress& progress) {
  using namespace std::chrono_literals;
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  bool has_painted = false;
  while (!stopped.wait_for(lock, stop, has_painted ? 100ms : 1000ms, [&] { return stop.stop_requested(); })) {
    const std::vector<Progress::Stage> stages = progress.stages();
    if (!stages.empty())
      WriteAll(STDERR_FILENO,
               "\r" + Clip(Describe(stages.back()), TerminalStyle::Of(STDERR_FILENO).width - 1) + "\x1b[K");
    has_painted = true;
  }
  if (has_painted) WriteAll(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace

ProgressBar::ProgressBar(const Job& job) {
  const char* terminal = std::getenv("TERM");
  if (job.shows_progress() && isatty(STDERR_FILENO) != 0 &&
      (terminal == nullptr || std::string_view(terminal) != "dumb"))
    painter_ = std::jthread(Paint, std::cref(job.context().progress()));
}

}  // namespace tieout
