#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <algorithm>
#include <span>
#include <vector>

#include "jmem/metaspace/metaspace.hpp"

namespace jmem {
namespace {

// Whether a request fits depends on the arena's chunks, so the model only counts requests.
struct ArenaModel {
  std::size_t requests = 0;
};

struct ArenaUnderTest {
  struct Request {
    Arena::Mark before;
    std::size_t committed_before_bytes;
    std::span<std::byte> block;
  };

  explicit ArenaUnderTest(std::size_t limit_bytes) : config{.max_metaspace_bytes = limit_bytes} {}

  void check() const {
    arena.verify();
    RC_ASSERT(space.committed_bytes() == arena.committed_bytes());
    RC_ASSERT(space.committed_bytes() <= config.max_metaspace_bytes);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      const std::span<std::byte> block = requests[i].block;
      RC_ASSERT(std::ranges::count(block, static_cast<std::byte>(i)) == std::ssize(block));
    }
  }

  Config config;
  Metaspace space{config};
  Arena arena{space, MetadataKind::kOther};
  std::vector<Request> requests;
};

using ArenaCommand = rc::state::Command<ArenaModel, ArenaUnderTest>;

struct Allocate : ArenaCommand {
  void apply(ArenaModel& model) const override { ++model.requests; }
  void run(const ArenaModel& model, ArenaUnderTest& it) const override {
    auto& request = it.requests.emplace_back(it.arena.mark(), it.space.committed_bytes());
    const Result<std::byte*> block = it.arena.allocate(size_bytes);
    if (block.ok()) {
      request.block = {block.value(), size_bytes};
      std::ranges::fill(request.block, static_cast<std::byte>(model.requests));
    } else {
      RC_ASSERT(it.space.committed_bytes() + align_up(size_bytes, Arena::kAlignmentBytes) + Arena::kChunkHeaderBytes >
                it.config.max_metaspace_bytes);
    }
    it.check();
  }

  std::size_t size_bytes = *rc::gen::inRange<std::size_t>(0, *rc::gen::element(100, 5000));
};

struct RollBack : ArenaCommand {
  void checkPreconditions(const ArenaModel& model) const override { RC_PRE(model.requests >= count); }
  void apply(ArenaModel& model) const override { model.requests -= count; }
  void run(const ArenaModel& model, ArenaUnderTest& it) const override {
    const ArenaUnderTest::Request first = it.requests[model.requests - count];
    it.arena.roll_back(first.before);
    it.requests.resize(model.requests - count);
    RC_ASSERT(it.space.committed_bytes() == first.committed_before_bytes);
    it.check();
  }

  std::size_t count = *rc::gen::inRange<std::size_t>(1, 4);
};

RC_GTEST_PROP(Arena, BlocksAreDisjointAndFitWheneverTheLimitAllows, ()) {
  ArenaUnderTest it(*rc::gen::inRange<std::size_t>(kKiB, 40 * kKiB));
  rc::state::check(ArenaModel{}, it, rc::state::gen::execOneOfWithArgs<Allocate, Allocate, Allocate, RollBack>());
}

}  // namespace
}  // namespace jmem
