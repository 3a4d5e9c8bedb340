#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "values/decimal.h"

namespace tieout {

/// Where a timestamp without a zone is taken to be. UTC by default.
class TimeZone {
 public:
  /// An IANA name or an offset such as `+05:30`.
  static TimeZone Named(const std::string& name);

  const std::string& name() const { return name_; }
  bool is_utc() const { return rules_ == nullptr && offset_ == 0; }
  /// Of a clock time that comes twice, the first; nothing for one that the clocks skipped.
  std::optional<Decimal> ToInstant(const Decimal& local) const;
  Decimal ToLocal(const Decimal& instant) const;

  bool operator==(const TimeZone& other) const { return rules_ == other.rules_ && offset_ == other.offset_; }

 private:
  std::string name_ = "UTC";
  /// A std::chrono::time_zone, whose header is too heavy to include everywhere.
  const void* rules_ = nullptr;
  int offset_ = 0;
};

}  // namespace tieout
