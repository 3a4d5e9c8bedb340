#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tieout {

/// Serializes state to pass it between processes of one version of tieout. An archive is never stored.
///
/// One list of members, `archive(a, b)`, both saves and loads them, so that the two cannot drift apart. A class gives
/// its list in a method `Transfer(Archive&)`, or in a function `Transfer(Archive&, T&)`.
class Archive {
 public:
  /// Makes an archive that saves.
  Archive() = default;
  /// Makes an archive that loads from `bytes`, which must outlive it.
  explicit Archive(std::string_view bytes) : unread_(bytes), is_loading_(true) {}

  bool is_loading() const { return is_loading_; }
  std::string TakeBytes() { return std::move(saved_); }

  template <typename... Members>
  void operator()(Members&... members) {
    (One(members), ...);
  }

 private:
  void Raw(void* bytes, size_t size);
  /// Saves a count of items, or loads one and checks that the remaining bytes can hold that many.
  size_t Count(size_t count);

  void One(std::string& text) {
    text.resize(Count(text.size()));
    Raw(text.data(), text.size());
  }

  template <typename T>
  void One(std::vector<T>& items) {
    items.resize(Count(items.size()));
    for (T& item : items) One(item);
  }

  template <typename T, size_t kSize>
  void One(std::array<T, kSize>& items) {
    for (T& item : items) One(item);
  }

  template <typename T>
  void One(std::optional<T>& item) {
    bool is_there = item.has_value();
    One(is_there);
    if (is_there) One(item ? *item : item.emplace());
  }

  template <typename A, typename B>
  void One(std::pair<A, B>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <typename T>
  void One(T& item) {
    if constexpr (std::is_scalar_v<T>) {
      Raw(&item, sizeof(T));
    } else if constexpr (requires { typename T::mapped_type; }) {
      std::vector<std::pair<typename T::key_type, typename T::mapped_type>> entries(item.begin(), item.end());
      One(entries);
      if (is_loading_) item = T(entries.begin(), entries.end());
    } else if constexpr (requires { item.Transfer(*this); }) {
      item.Transfer(*this);
    } else {
      Transfer(*this, item);
    }
  }

  std::string saved_;
  std::string_view unread_;
  bool is_loading_ = false;
};

}  // namespace tieout
