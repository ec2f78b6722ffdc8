#include "sut/targets/plugin/adapter/handshake.hpp"

#include <fmt/core.h>

#include "sut/targets/plugin/adapter/loader.hpp"
#include "sut/targets/plugin/adapter/plugin_memory.hpp"
#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck::plugin {
namespace {

// A string in shared memory, cut to fit. Reading it is safe even after a wild write.
class SharedText {
 public:
  void set(std::string_view text) { bytes_[text.copy(bytes_.data(), bytes_.size() - 1)] = '\0'; }
  std::string get() const { return {bytes_.data(), strnlen(bytes_.data(), bytes_.size())}; }

 private:
  std::array<char, 2048> bytes_;
};

struct Answers {
  // Where the child is, and what to look at if it never gets further.
  SharedText stage;
  SharedText refusal;
  SharedText name;
  TargetTraits traits;
  bool complete;
};

jmc_ref require_object(const char* function, const PluginMemory::Created& created) {
  if (!created.ok()) {
    throw NonsenseReply(fmt::format("{}() answered {} to a small request in an empty heap; return JMC_OK, which is 0",
                                    function, name_of(created.outcome)));
  }
  return created.object;
}

void try_first_objects(const jmc_plugin& plugin, Answers& answers) {
  Settings settings;
  settings.set(Setting::max_heap, answers.traits.least_heap_bytes);
  answers.stage.set("in start() or collection_count(); start() must return NULL or a string");
  PluginMemory& memory = PluginMemory::start(plugin, settings);
  const auto require_class = [&](jmc_ref object, Type type) {
    answers.stage.set("in class_of(), on a new object; check what was stored in *result");
    if (memory.type_of(object) != type) {
      throw NonsenseReply(
          fmt::format("class_of() does not know a new {}; return the pointer that it was created with", name_of(type)));
    }
  };

  answers.stage.set("in define_class(), for a class with one int field; note that .superclass is NULL");
  memory.define_classes(std::array{ClassShape{.fields = {Kind::integer}}});
  answers.stage.set("in its first new_instance(); check that start() sets up all that it uses");
  const jmc_ref instance = require_object("new_instance", memory.new_instance(Type::of_class(0)));
  require_class(instance, Type::of_class(0));
  answers.stage.set("in primitive_at() or at the address it returned, which must be that of the field");
  memory.put_field(instance, {0, 0}, 1);

  const Type ints = Type::array_of(Kind::integer);
  answers.stage.set("in define_class() or new_array(), for int[3]; note that .fields and .component are NULL");
  const jmc_ref array = require_object("new_array", memory.new_array(ints, 3));
  require_class(array, ints);
  answers.stage.set("in array_length(), on a new int[3]");
  if (const std::int32_t length = memory.length(array); length != 3) {
    throw NonsenseReply(fmt::format("array_length() of a new int[3] is {}; return the number of elements", length));
  }
}

int answer(const PluginOptions& options, Answers& answers) {
  try {
    answers.stage.set("while it was being loaded; move the work of its static initialisers into start()");
    const EntryPoint entry_point = load(options.file);
    answers.stage.set("in jmemcheck_plugin() or its result; return a static jmc_plugin whose .name is a string");
    const jmc_plugin plugin = read_interface(entry_point);
    answers.name.set(plugin.name);
    answers.traits = traits_of(plugin);
    try_first_objects(plugin, answers);
    answers.complete = true;
  } catch (const std::exception& error) {
    answers.refusal.set(error.what());
  }
  return 0;
}

}  // namespace

TargetDescription shake_hands(const PluginOptions& options) {
  const SharedMemory<Answers> answers;
  ChildProcess child([&] { return answer(options, *answers); }, {.environment = options.environment});
  const Watched watched = watch(child, options.deadlines, [] { return Progress{.started = false}; });
  if (answers->complete) {
    return {.version = answers->name.get(), .traits = answers->traits, .default_cases = 1024, .cases_per_batch = 16};
  }
  std::string message = answers->refusal.get();
  if (message.empty()) {
    message = fmt::format("it {}{} {}", watched.cause, watched.ending == Ending::hung ? ", and was stopped" : "",
                          answers->stage.get());
  }
  const std::string_view output(child.output().data(), child.output().find_last_not_of(" \t\r\n") + 1);
  throw TargetError(output.empty() ? message : fmt::format("{}. It printed:\n{}", message, output));
}

}  // namespace jmemcheck::plugin
