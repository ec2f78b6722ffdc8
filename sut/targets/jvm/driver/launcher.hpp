// One process of the VM: its command line, its files and its end.
#pragma once

#include "sut/targets/jvm/jvm_target.hpp"
#include "sut/targets/jvm/wire/reply.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck::jvm {

struct ProbeRun {
  Reply reply;
  Watched process;
  std::string output;
};

// The VM did not get as far as running the probe.
struct StartError : TargetError {
  StartError(const std::string& message, bool has_hung) : TargetError(message), hung(has_hung) {}
  bool hung;
};

class Launcher {
 public:
  static constexpr std::int64_t stack_granule_bytes = gib;

  explicit Launcher(JvmOptions options);

  bool has_flag_for(Setting setting) const { return options_.flags.contains(setting); }
  // The flag without its value, such as "-Xmx". Requires has_flag_for(setting).
  std::string flag_name(Setting setting) const;
  void ignore_setting(Setting setting) { options_.flags.erase(setting); }
  // From now on the settings that need the capability are not passed.
  void ignore_settings_of(Capability capability);
  void limit_silence(std::chrono::milliseconds silence) {
    options_.deadlines.silence = std::min(options_.deadlines.silence, silence);
  }
  const std::vector<std::string>& command() const { return options_.launcher; }
  void add_flag(std::string flag) { options_.launcher.push_back(std::move(flag)); }

  // Runs the probe on a request of `cases` cases, in a temporary folder that also takes the VM's crash logs.
  // Throws StartError if the probe does not start.
  ProbeRun run(const Settings& settings, std::string_view request, std::size_t cases,
               const ReplyDecoder::CaseReceiver& receive) const;
  // The same, but a start that fails is a run without a version.
  ProbeRun attempt(const Settings& settings, std::string_view request, std::size_t cases,
                   const ReplyDecoder::CaseReceiver& receive, MarkedLines* lines = nullptr) const;
  // Starts the probe, with no case. `lines` is fed all that the VM prints.
  ProbeRun attempt(const Settings& settings, MarkedLines* lines = nullptr) const;

  // Up to the class path.
  std::vector<std::string> command_for(const Settings& settings) const;
  ChildOptions child_options(const Settings& settings, const std::filesystem::path& folder) const {
    return {.environment = options_.environment, .working_directory = folder, .limits = limits_for(settings)};
  }
  const Deadlines& deadlines() const { return options_.deadlines; }

 private:
  static std::vector<ResourceLimit> limits_for(const Settings& settings);

  JvmOptions options_;
};

}  // namespace jmemcheck::jvm
