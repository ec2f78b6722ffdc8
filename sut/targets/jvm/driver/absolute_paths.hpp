// The VM runs in another folder, so relative paths in the user's arguments and variables are made absolute.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace jmemcheck::jvm {

// A path is a part between separators, as in -javaagent:agent.jar or @flags.txt, that has a dot or a slash and names
// something that exists in `folder`.
std::string with_absolute_paths(std::string_view argument, const std::filesystem::path& folder);

}  // namespace jmemcheck::jvm
