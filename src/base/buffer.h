#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace tieout {

using Int128 = __int128;
using UInt128 = unsigned __int128;

template <typename T>
T Load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
void Store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof(T));
}

template <typename T>
void AppendRaw(std::string& to, const T& value) {
  to.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

/// Holds a fixed number of uninitialised bytes. Copies of a buffer share the bytes.
class Buffer {
 public:
  /// Kernels may read and write this far past the end, so that they need no loop for the last few bytes.
  static constexpr size_t kPadding = 64;

  Buffer() = default;
  explicit Buffer(size_t size) : bytes_(new char[size + kPadding]), size_(size) {
    std::memset(data() + size, 0, kPadding);
  }

  static Buffer Filled(size_t size, int byte) {
    Buffer buffer(size);
    std::memset(buffer.data(), byte, size);
    return buffer;
  }

  static Buffer CopyOf(std::string_view bytes) {
    Buffer buffer(bytes.size());
    bytes.copy(buffer.data(), bytes.size());
    return buffer;
  }

  explicit operator bool() const { return bytes_ != nullptr; }
  char* data() const { return bytes_.get(); }
  size_t size() const { return size_; }
  std::string_view view() const { return {data(), size_}; }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  std::shared_ptr<char[]> bytes_;
  size_t size_ = 0;
};

/// Compares two cells that lie in buffers. For short cells it reads into the padding, and needs no call or loop.
inline bool SameBytes(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.empty() || a.size() > 16) return a == b;
  return (Load<UInt128>(a.data()) ^ Load<UInt128>(b.data())) << (128 - 8 * a.size()) == 0;
}

}  // namespace tieout
