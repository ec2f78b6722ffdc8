// A child process that takes its descendants with it, however it or its parent ends.
//
// The child leads a process group of its own, and the whole group is killed when the child ends, when this object is
// destroyed, and when the parent dies, even by SIGKILL. Only a descendant that leaves the group escapes.
// It reads /dev/null as its standard input, dumps no core, and dies of SIGPIPE even if its parent ignores that.
// Threading: create children from a process that has one thread.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "sut/targets/process/descriptor.hpp"
#include "sut/targets/process/marked_lines.hpp"

namespace jmemcheck {

// The program could not be executed. The message names it and the reason.
class LaunchError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Changes to the parent's environment. A name without a value is removed.
using Environment = std::map<std::string, std::optional<std::string>>;

struct ResourceLimit {
  int resource;  // RLIMIT_AS and the like
  std::uint64_t value;
};

struct ChildOptions {
  // Whether stdout and stderr go to output(), or stay the parent's.
  bool capture_output = true;
  Environment environment;
  // The parent's if empty.
  std::filesystem::path working_directory;
  // A limit above the parent's hard limit is lowered to that.
  std::vector<ResourceLimit> limits;
  // If set, it is fed all captured output. It must outlive the child.
  MarkedLines* marked_lines = nullptr;
  // If set, a descriptor that cuts wait_for() short for as long as it can be read.
  int bell = -1;
};

struct ExitStatus {
  bool succeeded() const { return signal == 0 && code == 0; }
  // "exited with status 3" or "was killed by SIGSEGV".
  std::string describe() const;

  int code = 0;
  int signal = 0;
};

class ChildProcess {
 public:
  static constexpr std::size_t output_tail_bytes = 8192;
  static constexpr int uncaught_exception_status = 70;

  // Runs a program, found as a shell would from the parent's working directory. Throws LaunchError.
  explicit ChildProcess(const std::vector<std::string>& argv, const ChildOptions& options = {});

  // Forks, runs `body` and exits with its result. The child destroys none of the objects that it inherited.
  // An exception is printed, unless it is Interrupted, and gives uncaught_exception_status.
  explicit ChildProcess(const std::function<int()>& body, const ChildOptions& options = {});

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { kill(); }

  pid_t id() const { return id_; }

  // Empty until a wait or kill() has seen the end.
  const std::optional<ExitStatus>& status() const { return status_; }

  // Waits throw Interrupted. Captured output is read only during them, so a child that prints much stalls in between.
  std::optional<ExitStatus> wait_for(std::chrono::nanoseconds timeout);
  ExitStatus wait();
  // Whether one of the children has a status() within the time. Returns at once if one has it already.
  static bool wait_for_any(std::span<ChildProcess* const> children, std::chrono::nanoseconds timeout);

  // Sends SIGTERM to the group, gives the child time to clean up, then kills. No interruption cuts it short.
  void stop(std::chrono::milliseconds grace);
  void kill() noexcept;

  // The last output_tail_bytes of stdout and stderr together.
  const std::string& output() const { return output_; }
  // Of a child that is not printing just now.
  void forget_output();

 private:
  void start(const ChildOptions& options, const std::function<int()>& run);
  void read_output();

  pid_t id_ = -1;
  Descriptor exit_event_;
  Descriptor lifeline_;
  Descriptor output_pipe_;
  std::string output_;
  MarkedLines* marked_lines_ = nullptr;
  int bell_ = -1;
  std::optional<ExitStatus> status_;
};

}  // namespace jmemcheck
