#include "sut/targets/jvm/driver/launcher.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "sut/targets/jvm/classes/array_makers.hpp"
#include "sut/targets/jvm/driver/absolute_paths.hpp"
#include "sut/targets/jvm/embedding/compiled_probe.hpp"
#include "sut/targets/jvm/wire/request.hpp"
#include "sut/targets/process/files.hpp"
#include "sut/targets/process/shell.hpp"
#include "sut/targets/process/temporary_directory.hpp"

namespace jmemcheck {

FlagSpellings hotspot_flag_spellings() {
  return {{Setting::max_heap, "-Xmx{}"},
          {Setting::max_direct_memory, "-XX:MaxDirectMemorySize={}"},
          {Setting::initial_heap, "-Xms{}"},
          {Setting::young_size, "-Xmn{}"},
          {Setting::tenuring_age, "-XX:MaxTenuringThreshold={}"},
          {Setting::stack_size, "-Xss{}"},
          {Setting::max_metaspace, "-XX:MaxMetaspaceSize={}"},
          {Setting::class_space, "-XX:CompressedClassSpaceSize={}"},
          {Setting::max_permanent, "-XX:MaxPermSize={}"},
          {Setting::code_cache, "-XX:ReservedCodeCacheSize={}"},
          {Setting::tlab_size, "-XX:TLABSize={}"}};
}

namespace jvm {
namespace {

namespace fs = std::filesystem;

// Limits are passed as they are. Tuning is free to differ, so it is brought into the range in which HotSpot starts
// with every collector.
std::optional<std::int64_t> value_to_pass(const Settings& settings, Setting setting) {
  const std::optional<std::int64_t> value = settings.get(setting);
  const std::int64_t heap = settings.max_heap_bytes();
  if (setting == Setting::initial_heap) {
    return std::min(value.value_or(heap), heap);  // some VMs refuse a limit below their default initial size
  }
  if (value && setting == Setting::young_size) {
    return std::max(std::min(*value, *value_to_pass(settings, Setting::initial_heap) / 2) / mib, std::int64_t{1}) * mib;
  }
  if (value && setting == Setting::tlab_size) {
    return std::clamp(*value, 2 * kib, 32 * kib) / kib * kib;
  }
  return value;
}

std::string spell(std::int64_t value, bool is_size) {
  if (is_size && value % kib == 0) {
    return value % mib == 0 ? fmt::format("{}m", value / mib) : fmt::format("{}k", value / kib);
  }
  return std::to_string(value);
}

// The probe's classes, its request, and the file for its reply.
void install_probe(const fs::path& folder, std::string_view request) try {
  static const std::string array_makers = array_makers_class();
  const fs::path package = folder / "probe";
  fs::create_directory(package);
  for (const CompiledClass& compiled : compiled_probe()) {
    write_file(package / fmt::format("{}.class", compiled.name), compiled.bytes);
  }
  write_file(package / "ArrayMakers.class", array_makers);
  write_file(folder / "request", request);
  write_file(folder / "reply", "");
} catch (const std::system_error& error) {
  throw TargetError(error.what());
}

std::string start_failure(const std::vector<std::string>& command, const ProbeRun& run) {
  std::string message = fmt::format("`{}` {}", shell_command(command), run.process.cause);
  if (run.process.ending != Ending::hung) {
    message += " without running the probe";
  }
  const std::string_view output(run.output.data(), run.output.find_last_not_of(" \t\r\n") + 1);
  return output.empty() ? message + ", and printed nothing" : fmt::format("{}; it printed:\n{}", message, output);
}

}  // namespace

Launcher::Launcher(JvmOptions options) : options_(std::move(options)) {
  if (options_.launcher.empty()) {
    throw TargetError("the JVM's command line is empty");
  }
  for (std::string& argument : std::span(options_.launcher).subspan(1)) {
    argument = with_absolute_paths(argument, options_.folder);
  }
  if (std::string& program = options_.launcher.front(); program.find('/') != std::string::npos) {
    program = options_.folder / program;
  }
  // The other limits that the model counts on are passed in every case, and so override the user's.
  if (has_flag_for(Setting::max_direct_memory)) {
    const std::string& flag = options_.flags.at(Setting::max_direct_memory);
    const std::string prefix = flag.substr(0, flag.find("{}"));
    std::erase_if(options_.launcher,
                  [&](const std::string& word) { return prefix.size() > 1 && word.starts_with(prefix); });
  }
  // They could override the limits under test.
  for (const char* name : {"_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"}) {
    options_.environment.try_emplace(name);
  }
}

std::string Launcher::flag_name(Setting setting) const {
  const std::string& flag = options_.flags.at(setting);
  const std::string name = flag.substr(0, flag.find("{}"));
  return name.ends_with('=') ? name.substr(0, name.size() - 1) : name;
}

void Launcher::ignore_settings_of(Capability capability) {
  for (const SettingInfo& info : setting_table()) {
    if (info.needs == capability) {
      options_.flags.erase(info.setting);
    }
  }
}

std::vector<std::string> Launcher::command_for(const Settings& settings) const {
  std::vector<std::string> command = options_.launcher;
  for (const SettingInfo& info : setting_table()) {
    const std::optional<std::int64_t> value = value_to_pass(settings, info.setting);
    if (value && has_flag_for(info.setting)) {
      std::string& flag = command.emplace_back(options_.flags.at(info.setting));
      if (const std::size_t gap = flag.find("{}"); gap != std::string::npos) {
        flag.replace(gap, 2, spell(*value, info.is_size));
      }
    }
  }
  return command;
}

// No VM has a flag for max_thread_stacks, so it becomes a limit on the process's private writable address space. That
// counts stacks and the committed heap, but not what a collector merely reserves. The VM's own memory gets most of one
// granule, so that what the last stack leaves over is never too little for it.
std::vector<ResourceLimit> Launcher::limits_for(const Settings& settings) {
  const std::optional<std::int64_t> stacks_bytes = settings.get(Setting::max_thread_stacks);
  if (!stacks_bytes) {
    return {};
  }
  const std::int64_t bytes = *stacks_bytes + settings.max_heap_bytes() + stack_granule_bytes / 4 * 3;
  return {{RLIMIT_DATA, static_cast<std::uint64_t>(bytes)}};
}

ProbeRun Launcher::run(const Settings& settings, std::string_view request, std::size_t cases,
                       const ReplyDecoder::CaseReceiver& receive) const {
  ProbeRun run = attempt(settings, request, cases, receive);
  if (!run.reply.version) {
    throw StartError(start_failure(command_for(settings), run), run.process.ending == Ending::hung);
  }
  return run;
}

ProbeRun Launcher::attempt(const Settings& settings, MarkedLines* lines) const {
  return attempt(settings, Request().finish(), 0, {}, lines);
}

ProbeRun Launcher::attempt(const Settings& settings, std::string_view request, std::size_t cases,
                           const ReplyDecoder::CaseReceiver& receive, MarkedLines* lines) const {
  const TemporaryDirectory folder;
  install_probe(folder.path(), request);
  std::ifstream reply_file(folder.path() / "reply", std::ios::binary);

  ReplyDecoder decoder(cases, receive);
  Reply& reply = decoder.reply();
  std::uint64_t reply_bytes = 0;
  const auto read_on = [&] {
    std::array<char, 65536> buffer;
    while (const std::streamsize size = reply_file.rdbuf()->sgetn(buffer.data(), buffer.size())) {
      reply_bytes += size;
      decoder.feed({buffer.data(), static_cast<std::size_t>(size)});
    }
    return Progress{.started = reply.version.has_value(),
                    .cases = reply.finished_cases,
                    .steps = reply_bytes,
                    .finished = reply.used_heap_bytes || reply.garbled};
  };

  std::vector<std::string> argv = command_for(settings);
  argv.insert(argv.end(), {"-cp", folder.path(), "probe.Probe", folder.path() / "request", folder.path() / "reply"});
  ChildOptions options = child_options(settings, folder.path());
  options.marked_lines = lines;
  try {
    ChildProcess child(argv, options);
    Watched process = watch(child, options_.deadlines, read_on, Ceilings::of(settings));
    child.kill();
    read_on();
    if (reply.garbled) {
      process = {Ending::crashed, "wrote a garbled reply"};
    }
    return {std::move(reply), std::move(process), child.output()};
  } catch (const LaunchError& error) {
    throw TargetError(error.what());
  }
}

}  // namespace jvm
}  // namespace jmemcheck
