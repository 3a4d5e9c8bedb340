#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"

namespace tieout {

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

/// Returns the system's message for `errno`, in lower case.
std::string SystemReason();

[[noreturn]] void FailChanged(const std::string& name);

/// Writes all of `bytes`, or returns false and leaves the reason in `errno`.
bool WriteAll(int descriptor, std::string_view bytes);

/// Takes the bytes of an output, in order.
using ByteSink = std::function<void(std::string_view)>;

/// Gives access to bytes that any thread may read, at any offset and more than once.
class File {
 public:
  explicit File(std::string name) : name_(std::move(name)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  virtual ~File() = default;

  const std::string& name() const { return name_; }
  virtual uint64_t size() const = 0;
  /// Reads exactly `size` bytes.
  virtual void ReadAt(uint64_t offset, size_t size, char* into) const = 0;
  /// Throws if the file was modified since it was opened, because two passes might then have seen different tables.
  virtual void CheckUnchanged() const {}
  /// Announces a read, so that a remote store can start to send the bytes.
  virtual void Prefetch(uint64_t /*offset*/, uint64_t /*size*/) const {}

  /// Reads up to `at_most` bytes, and fewer if the file ends first.
  Buffer Read(uint64_t offset, size_t at_most) const;

 private:
  std::string name_;
};

/// This temporary file has no name and only its owner can read it. The system removes it however the process ends.
class TempFile final : public File {
 public:
  TempFile(std::string directory, std::string name);

  uint64_t size() const override { return size_; }
  void ReadAt(uint64_t offset, size_t size, char* into) const override;
  /// Appends the bytes and returns their offset. Only one thread may append at a time.
  uint64_t Append(std::string_view bytes);

 private:
  std::string directory_;
  Descriptor descriptor_;
  std::atomic<uint64_t> size_ = 0;
};

class Context;

/// Opens a path, or standard input for "-". A pipe is copied to a temporary file, so that it can be read twice.
std::shared_ptr<File> OpenFile(const std::string& path, Context& context);

}  // namespace tieout
