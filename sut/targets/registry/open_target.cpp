#include "sut/targets/registry/open_target.hpp"

#include "sut/targets/plugin/adapter/plugin_target.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck {

std::unique_ptr<Target> open_target(const TargetConfig& config) {
  switch (config.kind) {
    case TargetKind::native:
      return open_native_target(config.argument, config.deadlines);
    case TargetKind::faulty:
      return open_faulty_target(config.argument, config.deadlines);
    case TargetKind::plugin:
      return open_plugin_target({config.folder / config.argument, config.environment, config.deadlines});
    case TargetKind::jvm:
      break;
  }
  return open_jvm_target({.launcher = config.launcher,
                          .folder = config.folder,
                          .environment = config.environment,
                          .flags = config.flags,
                          .deadlines = config.deadlines});
}

}  // namespace jmemcheck
