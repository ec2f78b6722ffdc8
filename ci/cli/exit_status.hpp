#pragma once

namespace jmemcheck::cli {

enum class ExitStatus {
  success = 0,     // nothing failed beyond known failures
  failure = 1,     // a requirement failed
  impossible = 2,  // the command could not be carried out, or checked nothing
};

}  // namespace jmemcheck::cli
