#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "model/hprof/dump_error.hpp"
#include "model/tests/dump_writer.hpp"
#include "stress/heap_dump/analysis.hpp"
#include "stress/heap_dump/dominator_tree.hpp"
#include "stress/heap_dump/id_index.hpp"
#include "stress/heap_dump/tests/memory_file.hpp"

namespace jmemcheck::heap_dump {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using Id = DumpWriter::Id;
using Kind = Diagnosis::Kind;

// Ids too close together to be addresses, so sizes are those of the default layout.
enum : Id { array_class = 1, node_class, loader_class, first_free = 100 };

DumpWriter basic_dump(std::size_t id_bytes = 8) {
  DumpWriter dump(id_bytes);
  dump.add_class(array_class, "[Ljava/lang/Object;");
  dump.add_class(node_class, "p/Node", {{"next"}, {"item"}});
  dump.add_class(loader_class, "p/Loader");
  return dump;
}

HeapGraph read_bytes(const std::string& bytes) { return read_heap_dump(MemoryFile(bytes).path()); }
Analysis analysis_of(const DumpWriter& dump) { return analyse(read_bytes(dump.bytes())); }
Node node_of(const HeapGraph& graph, Id id) { return std::ranges::find(graph.ids, id) - graph.ids.begin(); }

DumpError error_of(const std::string& bytes) {
  try {
    analyse(read_bytes(bytes));
  } catch (const DumpError& error) {
    return error;
  }
  return {0, "accepted"};
}

std::vector<Kind> kinds_of(const DumpWriter& dump) {
  std::vector<Kind> kinds;
  for (const Diagnosis& diagnosis : analysis_of(dump).diagnoses) kinds.push_back(diagnosis.kind);
  return kinds;
}

std::vector<std::string> words_of(const Path& path) {
  std::vector<std::string> words;
  for (const PathStep& step : path) words.push_back(step.via + ": " + step.object);
  return words;
}

// A class of a loader of its own leaks through a static array, which a running method also holds.
DumpWriter leaking_dump(std::size_t id_bytes = 8) {
  DumpWriter dump = basic_dump(id_bytes);
  dump.add_instance(10, loader_class);
  dump.add_root(10);
  dump.add_array(12, array_class, {0, 13, 14});
  dump.add_instance(13, node_class, {14, 15});
  dump.add_instance(14, node_class, {13, 999});
  dump.add_bytes(15, 200);
  dump.add_bytes(16, 8);
  dump.add_class(11, "p/Cache", {}, {{"NONE"}, {"ENTRIES", DumpWriter::reference, 12}}, 0, 10);
  dump.add_root(12, DumpWriter::local_variable);
  dump.add_root(15, DumpWriter::local_variable);
  return dump;
}

TEST(HeapDump, NamesTheStaticFieldThoughLocalsHoldTheLeakToo) {
  const Analysis analysis = analysis_of(leaking_dump());
  EXPECT_EQ(analysis.all.objects, 10U);
  EXPECT_EQ(analysis.all.bytes - analysis.live.bytes, 24U);
  EXPECT_EQ(analysis.missing_objects, 1U);
  EXPECT_EQ(analysis.diagnoses.front().kind, Kind::one_holder);
  const Holder& holder = analysis.holders.front();
  EXPECT_EQ(holder.held_by, "static field p.Cache.ENTRIES");
  EXPECT_THAT(holder.also_held_by, ElementsAre("local variable in thread 1"));
  EXPECT_EQ(holder.retained.bytes, 32U + 24 + 24 + 216);
  EXPECT_THAT(words_of(holder.path),
              ElementsAre("JNI global reference: p.Loader", "defined class: class p.Cache",
                          "static field p.Cache.ENTRIES: java.lang.Object[3]", "element 1: p.Node"));
}

TEST(HeapDump, HistogramCountsNestedInstancesOnce) {
  DumpWriter dump = basic_dump();
  dump.add_instance(10, node_class, {11, 0});
  dump.add_instance(11, node_class, {0, 12});
  dump.add_bytes(12, 1);
  dump.add_instance(13, node_class, {0, 0});
  dump.add_root(10);
  const ClassAmount row = analysis_of(dump).histogram.front();
  EXPECT_EQ(row.class_name, "p.Node");
  EXPECT_EQ(row.amount.bytes, 3 * 24U);
  EXPECT_EQ(row.retained_bytes, 3 * 24U);  // two live nodes and the array
}

TEST(HeapDump, ReadsFourByteIds) {
  const Analysis analysis = analysis_of(leaking_dump(4));
  EXPECT_EQ(analysis.vm.header_bytes(), 8U);
  EXPECT_EQ(analysis.holders.front().retained.bytes, 24U + 16 + 16 + 216);
}

TEST(HeapDump, InfersTheLayoutFromAddresses) {
  DumpWriter dump = basic_dump();
  for (Id id = 4096; id < 8192; id += 32) dump.add_instance(id, node_class, {0, 0});
  const Analysis analysis = analysis_of(dump);
  EXPECT_TRUE(analysis.vm_fits_addresses);
  EXPECT_EQ(analysis.vm.reference_bytes, 8U);
  EXPECT_EQ(analysis.histogram.front().amount.bytes, 4096U);
}

TEST(HeapDump, ReferentsAreStrongOnlyWhileTheyAwaitFinalization) {
  DumpWriter dump = basic_dump();
  dump.add_class(10, "java/lang/ref/Reference", {{"referent"}, {"next"}});
  dump.add_class(11, "java/lang/ref/SoftReference", {{"own"}}, {}, 10);
  dump.add_class(12, "java/lang/ref/FinalReference", {}, {}, 10);
  dump.add_instance(20, 11, {30, 31, 20});
  dump.add_instance(21, 12, {32, 0});
  dump.add_instance(22, 12, {33, 22});
  for (const Id id : {20, 21, 22}) dump.add_root(id);
  for (const Id id : {30, 31, 32, 33}) dump.add_bytes(id, 1);
  const HeapGraph graph = read_bytes(dump.bytes());
  const StrongPaths paths(graph);
  EXPECT_EQ(paths.describe_arrival(node_of(graph, 30)), "field own");
  EXPECT_FALSE(paths.is_reachable(node_of(graph, 31)));
  EXPECT_FALSE(paths.is_reachable(node_of(graph, 32)));
  EXPECT_EQ(paths.describe_arrival(node_of(graph, 33)), "field referent");
}

TEST(HeapDump, DirectMemoryCountsOwnersOnly) {
  DumpWriter dump = basic_dump();
  dump.add_class(10, "java/nio/DirectByteBuffer", {{"att"}, {"fd"}, {"capacity", DumpWriter::long_integer}});
  dump.add_instance(20, 10, {0, 0, 3 << 20});
  dump.add_instance(21, 10, {20, 0, 1 << 20});  // a view
  dump.add_instance(22, 10, {0, 30, 1 << 20});  // a mapped file
  dump.add_instance(23, 10, {0, 0, 2 << 20});   // not yet collected
  dump.add_array(30, array_class, {21, 22});
  dump.add_class(11, "p/Pool", {}, {{"BUFFERS", DumpWriter::reference, 30}});
  const Analysis analysis = analysis_of(dump);
  EXPECT_EQ(analysis.direct.buffers.bytes, 5U << 20);
  EXPECT_EQ(analysis.direct.live_buffers.bytes, 3U << 20);
  EXPECT_EQ(analysis.diagnoses.front().kind, Kind::direct_buffers);
  EXPECT_EQ(analysis.direct.holder->held_by, "static field p.Pool.BUFFERS");
}

TEST(HeapDump, ManyLoadersLeadOnlyWhenTheyExplainTheHeap) {
  DumpWriter dump = basic_dump();
  for (Id id = first_free; id < first_free + 300; id += 2) {
    dump.add_instance(id, loader_class);
    dump.add_class(id + 1, "p/Plugin", {}, {}, 0, id);
    dump.add_root(id);
  }
  const Diagnosis first = analysis_of(dump).diagnoses.front();
  EXPECT_EQ(first.kind, Kind::many_classes);
  EXPECT_THAT(first.evidence, testing::Contains("p.Plugin is defined 150 times."));

  for (Id id = 10; id < 13; ++id) {
    dump.add_bytes(id, 3 << 20);
    dump.add_root(id);
  }
  EXPECT_THAT(kinds_of(dump), ElementsAre(Kind::spread_out, Kind::many_classes));
}

TEST(HeapDump, ManyClassesInOneLoaderMayBeALargeProgram) {
  DumpWriter dump = basic_dump();
  dump.add_instance(10, loader_class);
  dump.add_root(10);
  for (Id id = first_free; id < first_free + 2000; ++id) dump.add_class(id, "p/C" + std::to_string(id), {}, {}, 0, 10);
  EXPECT_THAT(kinds_of(dump), ElementsAre(Kind::many_classes, Kind::spread_out));
}

// Arrays from `first_sharer` on, which all hold the same items.
constexpr Id first_sharer = 20;
DumpWriter dump_with_sharers(Id sharers, Id items = 50) {
  DumpWriter dump = basic_dump();
  std::vector<Id> elements(items);
  std::iota(elements.begin(), elements.end(), Id{first_free});
  for (const Id id : elements) dump.add_bytes(id, 100'000 / items);
  for (Id id = first_sharer; id < first_sharer + sharers; ++id) dump.add_array(id, array_class, elements);
  return dump;
}

// Links from `first` on, each with one of the items. `next` leads to the one before.
Id add_list_of_items(DumpWriter& dump, Id first, Id items = 50) {
  for (Id i = 0; i < items; ++i) dump.add_instance(first + i, node_class, {i == 0 ? 0 : first + i - 1, first_free + i});
  return first + items - 1;
}

std::vector<std::string> sharers_in(const DumpWriter& dump, Kind kind = Kind::shared_holders) {
  const Analysis analysis = analysis_of(dump);
  EXPECT_EQ(analysis.diagnoses.front().kind, kind);
  const Sharing sharing = analysis.sharing.value_or(Sharing{});
  EXPECT_GT(sharing.shared_bytes, 100'000U);
  std::vector<std::string> names;
  names.reserve(sharing.members.size());
  for (const Sharing::Member& member : sharing.members) names.push_back(member.held_by);
  return names;
}

TEST(HeapDump, StaticFieldsThatShareTheHeapAreNamedTogether) {
  for (const Id items : {2, 50}) {
    DumpWriter dump = dump_with_sharers(2, items);
    dump.add_class(12, "p/Index", {}, {{"BY_NAME", DumpWriter::reference, 20}, {"BY_AGE", DumpWriter::reference, 21}});
    dump.add_root(first_free, DumpWriter::local_variable);
    EXPECT_THAT(sharers_in(dump), ElementsAre("static field p.Index.BY_NAME", "static field p.Index.BY_AGE"));
    EXPECT_THAT(analysis_of(dump).diagnoses.front().summary,
                testing::ContainsRegex("p.Index.BY_NAME .* and .*p.Index.BY_AGE .* retain 99"));
  }
}

TEST(HeapDump, SharersMayBeInSeveralClassesAndLinkedLists) {
  DumpWriter dump = dump_with_sharers(1);
  dump.add_bytes(30, 60'000);  // larger than any sharer alone, but none of them
  dump.add_class(10, "p/A", {}, {{"ALL", DumpWriter::reference, 20}, {"OTHER", DumpWriter::reference, 30}});
  dump.add_class(11, "p/B", {}, {{"NEWEST", DumpWriter::reference, add_list_of_items(dump, 1000)}});
  dump.add_class(12, "p/C", {}, {{"NEWEST", DumpWriter::reference, add_list_of_items(dump, 2000)}});
  EXPECT_THAT(sharers_in(dump),
              UnorderedElementsAre("static field p.A.ALL", "static field p.B.NEWEST", "static field p.C.NEWEST"));
}

TEST(HeapDump, SharersMayBeInstanceFields) {
  const auto with_service = [](Id first, Id second) {
    DumpWriter dump = dump_with_sharers(2);
    dump.add_instance(10, loader_class);
    dump.add_class(11, "p/Service", {{"queue"}, {"seen"}}, {}, 0, 10);
    dump.add_instance(12, 11, {first, second});
    dump.add_class(13, "p/Main", {}, {{"SERVICE", DumpWriter::reference, 12}});
    return dump;
  };
  const std::string of_service = " of p.Service under static field p.Main.SERVICE";
  DumpWriter dump = with_service(20, 21);
  EXPECT_THAT(sharers_in(dump, Kind::one_holder), ElementsAre("field queue" + of_service, "field seen" + of_service));
  EXPECT_THAT(analysis_of(dump).diagnoses.front().evidence, testing::Contains(HasSubstr("shared by field queue")));
  dump = with_service(0, 21);
  dump.add_root(20);
  EXPECT_THAT(sharers_in(dump), ElementsAre("JNI global reference", "field seen" + of_service));
}

TEST(HeapDump, SharersMayBeOnStacks) {
  DumpWriter dump = dump_with_sharers(2);
  for (const Id id : {20, 21}) dump.add_root(id, DumpWriter::local_variable);
  EXPECT_THAT(sharers_in(dump), ElementsAre("local variable in thread 1", "local variable in thread 1"));
}

TEST(HeapDump, DataThatManyShareIsSpreadOut) {
  DumpWriter dump = dump_with_sharers(7);
  for (Id id = first_sharer; id < first_sharer + 7; ++id) dump.add_root(id);
  EXPECT_THAT(kinds_of(dump), ElementsAre(Kind::spread_out));
}

TEST(HeapDump, StaticFieldsThatShareNothingAreSpreadOutButNamedByTheirClass) {
  DumpWriter dump = basic_dump();
  for (const Id id : {10, 11}) dump.add_bytes(id, 2000);
  dump.add_class(12, "p/Index", {}, {{"NAMES", DumpWriter::reference, 10}, {"AGES", DumpWriter::reference, 11}});
  EXPECT_THAT(analysis_of(dump).diagnoses.front().evidence,
              testing::Contains(HasSubstr("static fields of p.Index retain 98")));
}

// Distances from the roots of one kind by plain relaxation, leaving out the `blocked` nodes.
std::vector<std::size_t> distances(const HeapGraph& graph, bool local, const std::set<Node>& blocked) {
  std::vector<std::size_t> found(graph.node_count(), 0);
  std::set<Node> level;
  for (const Root& root : graph.roots) {
    if (root.is_local() == local) level.insert(root.node);
  }
  for (std::size_t distance = 1; !level.empty(); ++distance) {
    for (const Node node : std::exchange(level, {})) {
      if (node == no_node || found[node] != 0 || blocked.contains(node)) continue;
      found[node] = distance;
      level.insert(graph.references(node).begin(), graph.references(node).end());
    }
  }
  return found;
}

TEST(HeapDump, DominatorsAndPathsMatchTheirDefinitions) {
  std::mt19937 random(7);
  for (int round = 0; round < 400; ++round) {
    const Id count = 2 + random() % 40;
    DumpWriter dump = basic_dump();
    for (Id id = 0; id < count; ++id) {
      std::vector<Id> elements(random() % (3 + round % 3));
      for (Id& element : elements) element = first_free + (random() % 2 != 0 ? random() : id + random() % 4) % count;
      dump.add_array(first_free + id, array_class, elements);
    }
    dump.add_root(first_free);
    for (int i = round % 4; i > 0; --i)
      dump.add_root(first_free + random() % count, i == 3 ? DumpWriter::jni_global : DumpWriter::local_variable);
    const HeapGraph graph = read_bytes(dump.bytes());
    const DominatorTree tree = build_dominator_tree(graph);
    const StrongPaths paths(graph);

    std::set<Node> lasting;
    const auto lasting_distances = distances(graph, false, {});
    for (Node node = 0; node < graph.node_count(); ++node) {
      if (lasting_distances[node] != 0) lasting.insert(node);
    }
    const auto local_distances = distances(graph, true, lasting);
    std::size_t live_count = 0;
    for (Node node = 0; node < graph.node_count(); ++node) {
      ASSERT_EQ(paths.nodes_to(node).size(), lasting_distances[node] + local_distances[node]) << round;
      live_count += paths.is_reachable(node) ? 1 : 0;
    }
    ASSERT_EQ(tree.nodes.size() - 1, live_count);

    for (std::size_t position = 1; position < tree.nodes.size(); ++position) {
      const bool local = !lasting.contains(tree.nodes[position]);
      std::set<Node> blocked = local ? lasting : std::set<Node>();
      blocked.insert(tree.nodes[position]);
      const auto without = distances(graph, local, blocked);
      std::set<Node> lost;
      for (Node node = 0; node < graph.node_count(); ++node) {
        if ((local ? local_distances : lasting_distances)[node] != 0 && without[node] == 0) lost.insert(node);
      }
      ASSERT_EQ(std::set(tree.nodes.begin() + position, tree.nodes.begin() + tree.ends[position]), lost) << round;
    }
  }
}

// Dense and sparse, aligned and not, in address order and out of it, with some ids twice.
TEST(HeapDump, TheIndexFindsTheFirstNodeOfEachIdAndNoOther) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::uint64_t alignment = std::uint64_t{1} << (random() % 6);
    const std::uint64_t most_gap = std::uint64_t{1} << (round % 3 == 0 ? random() % 58 : 3);
    std::vector<std::uint64_t> ids{random()};
    while (ids.size() < 400)
      ids.push_back(ids.back() + alignment * (random() % most_gap + (random() % 99 == 0 ? 0 : 1)));
    for (auto swaps = random() % 3 * random() % 200; swaps > 0; --swaps)
      std::swap(ids[random() % 400], ids[random() % 400]);
    std::map<std::uint64_t, Node> first;
    for (Node node = 0; node < ids.size(); ++node) first.emplace(ids[node], node);

    const IdIndex index(ids);
    index.prefetch(ids);
    for (const std::uint64_t id : ids) {
      for (const std::uint64_t near : {id, id + 1, id - alignment, id + 64 * alignment, ~id}) {
        ASSERT_EQ(index.find(near), first.contains(near) ? first[near] : no_node) << "round " << round;
      }
    }
  }
}

TEST(HeapDump, LongListNeedsNoRecursion) {
  constexpr Id length = 300'000;
  DumpWriter dump = basic_dump();
  for (Id i = 0; i < length; ++i)
    dump.add_instance(first_free + i, node_class, {i + 1 < length ? first_free + i + 1 : 0, first_free + i / 2});
  dump.add_root(first_free);
  const HeapGraph graph = read_bytes(dump.bytes());
  EXPECT_EQ(analyse(graph).holders.front().retained.objects, length);
  const Path path = StrongPaths(graph).path_to(graph.node_count() - 1, 10);
  ASSERT_EQ(path.size(), 10U);
  EXPECT_EQ(path[5].steps_left_out_before, length - 10);
  EXPECT_EQ(path.back().id, first_free + length - 1);
}

TEST(HeapDump, ReadsGzipInSeveralMembersAndNoticesItsTruncation) {
  const std::string whole = leaking_dump().bytes();
  const MemoryFile file("");
  for (const std::string& part : {whole.substr(0, 100), whole.substr(100)}) {
    gzFile member = gzopen(file.path().c_str(), "ab");
    gzwrite(member, part.data(), part.size());
    gzclose(member);
  }
  EXPECT_EQ(read_heap_dump(file.path()).ids, read_bytes(whole).ids);
  std::filesystem::resize_file(file.path(), std::filesystem::file_size(file.path()) - 3);
  EXPECT_THAT([&] { read_heap_dump(file.path()); },
              testing::ThrowsMessage<DumpError>(HasSubstr("gzip data is truncated")));
}

TEST(HeapDump, PointsAtTheOffendingObject) {
  const std::pair<const char*, void (*)(DumpWriter&)> cases[] = {
      {"class, 0x63, is not in the dump", [](DumpWriter& dump) { dump.add_instance(20, 99); }},
      {"its fields take 16", [](DumpWriter& dump) { dump.add_instance(20, node_class, {0}); }},
      {"a second object has the id 0xd", [](DumpWriter& dump) { dump.add_bytes(13, 1); }},
      {"not of the kind of its class", [](DumpWriter& dump) { dump.add_array(20, node_class, {}); }},
      {"id of null", [](DumpWriter& dump) { dump.add_bytes(0, 1); }},
  };
  for (const auto& [message, spoil] : cases) {
    DumpWriter dump = leaking_dump();
    const std::size_t offset_bytes = dump.offset_bytes();
    spoil(dump);
    EXPECT_THAT(error_of(dump.bytes()).what(), HasSubstr(message));
    EXPECT_EQ(error_of(dump.bytes()).offset_bytes(), offset_bytes) << message;
  }
  DumpWriter cyclic;
  cyclic.add_class(1, "A", {}, {}, 2);
  cyclic.add_class(2, "B", {}, {}, 1);
  EXPECT_THAT(error_of(cyclic.bytes()).what(), HasSubstr("form a cycle"));
}

TEST(HeapDump, RefusesEveryTruncation) {
  const std::string whole = leaking_dump().bytes();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const DumpError error = error_of(whole.substr(0, size));
    EXPECT_THAT(error.what(), HasSubstr("truncated")) << size;
    EXPECT_EQ(error.offset_bytes(), size);
  }
}

TEST(HeapDump, SurvivesRandomDamage) {
  const std::string whole = leaking_dump().bytes();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = whole;
    for (int hits = 1 + round % 3; hits > 0; --hits)
      bytes[random() % bytes.size()] = static_cast<char>(random() % (round % 2 != 0 ? 256 : 20));
    const DumpError error = error_of(bytes);
    ASSERT_LE(error.offset_bytes(), bytes.size());
    refused += std::string_view(error.what()).ends_with("accepted") ? 0 : 1;
  }
  EXPECT_GT(refused, 600);
  EXPECT_LT(refused, 2700);
}

}  // namespace
}  // namespace jmemcheck::heap_dump
