// Everything that an embedder needs. docs/runtime.md is the guide, and sut/runtime/examples a place to start.
#pragma once

#include "jmem/classes/class_file_loading.hpp"
#include "jmem/classes/class_loading.hpp"
#include "jmem/classes/class_table.hpp"
#include "jmem/classes/pool_builder.hpp"
#include "jmem/classes/runtime_pool.hpp"
#include "jmem/classes/statics.hpp"
#include "jmem/direct/channel.hpp"
#include "jmem/direct/direct_buffer.hpp"
#include "jmem/gc/participant.hpp"
#include "jmem/monitors/monitors.hpp"
#include "jmem/runtime/flags.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/strings/strings.hpp"
#include "jmem/threads/object_operations.hpp"
#include "jmem/threads/roots.hpp"
#include "jmem/threads/thread.hpp"
