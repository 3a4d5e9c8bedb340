#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace tieout {

/// Keeps the first `capacity` items by `Before`, whatever order they come in.
template <typename T, typename Before = std::less<>>
class TopK {
 public:
  explicit TopK(size_t capacity) : capacity_(capacity) {}

  size_t capacity() const { return capacity_; }
  bool full() const { return heap_.size() >= capacity_; }
  bool empty() const { return heap_.empty(); }
  /// Returns the last item kept, which a new item must precede once the heap is full. The heap must not be empty.
  const T& last() const { return heap_.front(); }

  void Add(T item) {
    if (full()) {
      if (heap_.empty() || !Before()(item, last())) return;
      std::pop_heap(heap_.begin(), heap_.end(), Before());
      heap_.pop_back();
    }
    heap_.push_back(std::move(item));
    std::push_heap(heap_.begin(), heap_.end(), Before());
  }

  void Merge(TopK other) {
    for (T& item : other.heap_) Add(std::move(item));
  }

  std::vector<T> Sorted() const { return TopK(*this).TakeSorted(); }

  /// Returns the items in order, and leaves none behind.
  std::vector<T> TakeSorted() {
    std::sort_heap(heap_.begin(), heap_.end(), Before());
    return std::exchange(heap_, {});
  }

  template <typename Archive>
  void Transfer(Archive& archive) {
    archive(capacity_, heap_);
  }

 private:
  size_t capacity_;
  std::vector<T> heap_;
};

}  // namespace tieout
