// HotSpot's spellings of the limits in a Config.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "jmem/runtime/config.hpp"

namespace jmem {

// `base` with the flags applied, of which the last wins; or a sentence that says which one is wrong and why.
// A size is a number of bytes, with k, m, g or t in either case for larger units, as in -Xmx64m.
// -XX:MaxPermSize selects the permanent generation, and a limit on metaspace or class space selects metaspace.
Result<Config, std::string> with_flags(Config base, std::span<const std::string_view> flags);

}  // namespace jmem
