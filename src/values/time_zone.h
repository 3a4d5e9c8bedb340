#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "values/decimal.h"

namespace tieout {

/// Converts between local times and instants, for timestamps that have no zone of their own. The default is UTC.
class TimeZone {
 public:
  /// Returns the zone for an IANA name or an offset such as `+05:30`.
  static TimeZone Named(const std::string& name);
  /// Returns the IANA names of all zones, in order.
  static std::vector<std::string> Names();

  const std::string& name() const { return name_; }
  bool is_utc() const { return rules_ == nullptr && offset_ == 0; }
  /// Converts a local time to an instant. Returns the earlier one if the time occurs twice, and nothing if it was
  /// skipped.
  std::optional<Decimal> ToInstant(const Decimal& local) const;
  Decimal ToLocal(const Decimal& instant) const;

  bool operator==(const TimeZone& other) const { return rules_ == other.rules_ && offset_ == other.offset_; }

 private:
  std::string name_ = "UTC";
  /// Points to a std::chrono::time_zone, whose header is too heavy to include everywhere.
  const void* rules_ = nullptr;
  int offset_ = 0;
};

}  // namespace tieout
