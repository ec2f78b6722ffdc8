#include <gmock/gmock.h>

#include "sut/targets/jvm/wire/reply.hpp"

namespace jmemcheck::jvm {
namespace {

std::string item(Tag tag, std::string_view payload = "") { return static_cast<char>(tag) + std::string(payload); }

TEST(ReplyDecoder, TakesBytesOneByOne) {
  const Tag out_of_memory_after_collection{static_cast<int>(Tag::record) +
                                           2 * static_cast<int>(Outcome::out_of_memory) + 1};
  const std::string bytes = item(Tag::started) + item(Tag{2}, "\x34\x12") + item(Tag::beat) + item(Tag{0}) +
                            item(Tag::letter, "\xac\x20") + item(out_of_memory_after_collection) + item(Tag{1}, "\x05");
  ReplyDecoder decoder(1, {});
  for (const char& byte : bytes) {
    decoder.feed({&byte, 1});
  }
  std::span<const Word> stream = decoder.reply().observations;
  const std::optional<Observation> seen = take_observation(stream);
  ASSERT_TRUE(seen);
  EXPECT_EQ(seen->outcome, Outcome::out_of_memory);
  EXPECT_TRUE(seen->collected);
  EXPECT_EQ(std::vector(seen->values.begin(), seen->values.end()), (std::vector<Word>{0x1234, 0}));
  EXPECT_EQ(seen->text, "\u20ac");
  EXPECT_TRUE(stream.empty()) << "the value of the operation in flight is no record";
}

TEST(ReplyDecoder, StopsAtWhatTheProbeCannotHaveMeant) {
  const std::string started = item(Tag::started);
  for (const std::string& bytes : {item(Tag::record), started + started, started + "\xff", started + item(Tag::end),
                                   started + item(Tag::case_end) + item(Tag::case_end)}) {
    ReplyDecoder decoder(1, [](std::size_t index, std::span<const Word>) { EXPECT_EQ(index, 0); });
    decoder.feed(bytes);
    EXPECT_TRUE(decoder.reply().garbled) << testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace jmemcheck::jvm
