#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Reads a zip archive, such as a workbook. It is not thread-safe.
class Package {
 public:
  Package(std::shared_ptr<File> file, const Context& context);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  ~Package();

  const File& file() const;
  const std::string& name() const { return file().name(); }
  std::vector<std::string> Parts() const;
  /// Letter case does not matter in a part's name.
  bool Has(const std::string& part) const;
  /// Unpacks a part and passes it to `take` in pieces. The checksum is verified only by the time this returns.
  void Read(const std::string& part, const std::function<void(std::string_view)>& take) const;

  [[noreturn]] void FailDamaged(std::string_view how) const;

 private:
  struct Archive;
  std::unique_ptr<Archive> archive_;
  const Context* context_;
};

}  // namespace tieout
