#include "sut/targets/jvm/driver/script_trials.hpp"

#include "model/contract/text/trace_text.hpp"

namespace jmemcheck::jvm {
namespace {

void fill(Trace& trace, std::string_view statements) {
  const std::string header = std::string(trace_magic) + ' ' + std::to_string(trace_format_version) + '\n';
  Trace written = parse_trace(header + std::string(statements), "a trial");
  trace.scripted = std::move(written.scripted);
  trace.operations = std::move(written.operations);
}

// Trials are rehearsed together only if they have the same classes.
constexpr std::string_view common_classes = R"(scripted Sound
                                               scripted Broken abstract
                                               scripted Flat serializable
                                               static Broken try:new_abstract(Broken) throw(unchecked)
                                               constructor Sound call assign
)";

}  // namespace

// Every way in which a use can end, but the VM's own OutOfMemoryError, which some VMs do not survive.
void try_initialisation(Trace& trace) {
  fill(trace, std::string(common_classes) + R"(
                 use get(Broken)
                 use for_name(Broken)
                 construct s0 s1 Sound
                 construct_until_full 2
                 race 2 get(Sound) get(Sound) get(Sound))");
}

void try_default_methods(Trace& trace) { fill(trace, "scripted Face interface default_method\n use get(Face)"); }

// The first use starts much of the class library, which stays broken if that happens while the method area is full.
void try_serialisation(Trace& trace) { fill(trace, std::string(common_classes) + "deserialise Flat"); }

}  // namespace jmemcheck::jvm
