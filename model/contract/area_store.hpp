// Holds at most one object of each type derived from Base, made on first use. With it each memory area keeps state of
// its own, and the code that they all include knows none of them.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

namespace jmemcheck {

template <class Base>
class AreaStore {
 public:
  AreaStore() = default;
  AreaStore(const AreaStore&) = delete;
  AreaStore& operator=(const AreaStore&) = delete;
  // An area may depend on one that it asked for while it was being made, so they go in reverse order.
  ~AreaStore() {
    while (!areas_.empty()) {
      areas_.pop_back();
    }
  }

  // Area is constructed from `owner` if it can be, and else from nothing.
  template <class Area, class Owner>
  Area& get([[maybe_unused]] Owner& owner) {
    const std::size_t index = index_of<Area>();
    if (index >= by_type_.size() || by_type_[index] == nullptr) [[unlikely]] {
      if constexpr (std::is_constructible_v<Area, Owner&>) {
        areas_.push_back(std::make_unique<Area>(owner));
      } else {
        areas_.push_back(std::make_unique<Area>());
      }
      by_type_.resize(type_count_);
      by_type_[index] = areas_.back().get();
    }
    return static_cast<Area&>(*by_type_[index]);
  }

  // Those made so far.
  const std::vector<std::unique_ptr<Base>>& all() const { return areas_; }

 private:
  // Apart from get(), so that a const and a mutable owner find the same area.
  template <class Area>
  static std::size_t index_of() {
    static const std::size_t index = type_count_++;
    return index;
  }

  static inline std::atomic<std::size_t> type_count_ = 0;

  std::vector<std::unique_ptr<Base>> areas_;
  std::vector<Base*> by_type_;
};

}  // namespace jmemcheck
