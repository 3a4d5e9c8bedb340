#pragma once

#include <cstdint>
#include <string_view>

#include "connectors/storage/arrow_status.h"

/// Helps to read the Protocol Buffers messages at the end of an ORC file.
namespace tieout::orc_messages {

// These numbers come from orc_proto.proto.
enum PostscriptMember : uint8_t { kFooterLength = 1, kCompression = 2, kBlockSize = 3 };
enum TailMember : uint8_t { kFooter = 2 };
enum FooterMember : uint8_t { kTypes = 4, kWriter = 9, kCalendar = 11 };
enum TypeMember : uint8_t { kKind = 1, kSubtypes = 2, kPrecision = 5, kAttributes = 7 };

[[noreturn]] inline void FailFooter() { throw ArrowFailure("the footer is malformed"); }

inline uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  FailFooter();
}

/// Calls `visit(member, number, bytes)` for each member of a Protocol Buffers message.
template <typename Visitor>
void ForEachMember(std::string_view message, const Visitor& visit) {
  enum Wire : uint8_t { kVarint = 0, kEightBytes = 1, kSized = 2 };
  while (!message.empty()) {
    const uint64_t tag = TakeVarint(message);
    const uint64_t wire = tag % 8;
    if (wire == kVarint) {
      visit(tag / 8, TakeVarint(message), std::string_view());
      continue;
    }
    const uint64_t size = wire == kSized ? TakeVarint(message) : (wire == kEightBytes ? 8 : 4);
    if (size > message.size()) FailFooter();
    visit(tag / 8, uint64_t{0}, message.substr(0, size));
    message.remove_prefix(size);
  }
}

}  // namespace tieout::orc_messages
