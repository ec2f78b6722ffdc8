// Types as Java source spells them. Text that is not well formed comes back much as it is.
#pragma once

#include <string>
#include <string_view>

namespace jmemcheck::layout {

// "[Ljava/lang/String;" gives "java.lang.String[]", and "I" gives "int".
std::string source_type_name(std::string_view descriptor);

// "java/lang/String" gives "java.lang.String". The name of an array class is its descriptor.
std::string source_class_name(std::string_view internal_name);

}  // namespace jmemcheck::layout
