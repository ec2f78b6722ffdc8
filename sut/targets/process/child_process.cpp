#include "sut/targets/process/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "sut/targets/process/interruption.hpp"

namespace jmemcheck {
namespace {

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

Pipe open_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "cannot create a pipe");
  return {above_standard_streams(Descriptor(ends[0])), above_standard_streams(Descriptor(ends[1]))};
}

// Only the parent holds the lifeline's write end, and never writes. When that closes, the kernel signals the owner of
// the read end: the child's whole group, with SIGKILL. The read end stays open in every descendant. The parent-death
// signal, which reaches the child alone, covers a child that closes descriptors it does not know.
void die_with_parent(pid_t parent, int lifeline) {
  constexpr const char* failure = "cannot tie a process to its parent";
  checked(setpgid(0, 0), failure);
  checked(fcntl(lifeline, F_SETOWN, -getpid()), failure);
  checked(fcntl(lifeline, F_SETSIG, SIGKILL), failure);
  checked(fcntl(lifeline, F_SETFL, O_ASYNC), failure);
  checked(fcntl(lifeline, F_SETFD, 0), failure);
  checked(prctl(PR_SET_PDEATHSIG, SIGKILL), failure);
  if (getppid() != parent) {
    _exit(EXIT_FAILURE);
  }
}

void impose(ResourceLimit limit) {
  rlimit bounds{};
  checked(getrlimit(limit.resource, &bounds), "cannot read a resource limit");
  bounds.rlim_cur = bounds.rlim_max = std::min<rlim_t>(limit.value, bounds.rlim_max);
  checked(setrlimit(limit.resource, &bounds), "cannot set a resource limit");
}

void adopt(const ChildOptions& options) {
  std::signal(SIGPIPE, SIG_DFL);  // ignoring it would be inherited, even across exec
  const int nothing = checked(open("/dev/null", O_RDONLY), "cannot open /dev/null");
  if (nothing != STDIN_FILENO) {
    dup2(nothing, STDIN_FILENO);
    close(nothing);
  }
  // One byte is too little for a core file, and unlike 0 it also stops a dump that is piped to a program.
  impose({RLIMIT_CORE, 1});
  std::ranges::for_each(options.limits, impose);
  for (const auto& [name, value] : options.environment) {
    checked(value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str()),
            "cannot set an environment variable");
  }
  if (!options.working_directory.empty()) {
    checked(chdir(options.working_directory.c_str()), "cannot enter the working directory");
  }
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) {
    return "exited with status " + std::to_string(code);
  }
  const char* name = sigabbrev_np(signal);
  return "was killed by " + (name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal));
}

ChildProcess::ChildProcess(const std::vector<std::string>& argv, const ChildOptions& options) {
  if (argv.empty()) {
    throw LaunchError("the command is empty");
  }
  const bool is_path = argv[0].find('/') != std::string::npos;
  const std::string program = is_path ? std::filesystem::absolute(argv[0]).string() : argv[0];
  std::vector<char*> arguments{const_cast<char*>(program.c_str())};
  for (const std::string& argument : std::span(argv).subspan(1)) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);

  // A successful exec closes this pipe; a failed one sends errno through it.
  Pipe report = open_pipe();
  start(options, [&] {
    execvp(program.c_str(), arguments.data());
    const int error = errno;
    return static_cast<int>(write(report.write_end.number(), &error, sizeof error));
  });
  report.write_end = {};
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(report.read_end.number(), &error, sizeof error)) > 0) {
    kill();
    std::string reason = std::strerror(error);
    if (error == ENOENT && !is_path) {
      reason = "no such program on PATH";
    } else if (error == ENOENT && access(program.c_str(), F_OK) == 0) {
      reason = "its interpreter is missing";
    }
    throw LaunchError("cannot execute '" + argv[0] + "': " + reason);
  }
}

ChildProcess::ChildProcess(const std::function<int()>& body, const ChildOptions& options) { start(options, body); }

void ChildProcess::start(const ChildOptions& options, const std::function<int()>& run) {
  throw_if_interrupted();
  Pipe lifeline = open_pipe();
  Pipe output = options.capture_output ? open_pipe() : Pipe{};
  const pid_t parent = getpid();
  std::signal(SIGCHLD, SIG_DFL);  // ignoring it is inherited, and would discard the exit status
  std::fflush(nullptr);           // or the child would print the parent's buffered output again
  id_ = checked(fork(), "cannot start a process");
  if (id_ == 0) {
    int status = uncaught_exception_status;
    try {
      if (options.capture_output) {
        dup2(output.write_end.number(), STDOUT_FILENO);
        dup2(output.write_end.number(), STDERR_FILENO);
        output = {};
      }
      die_with_parent(parent, lifeline.read_end.number());
      lifeline.write_end = {};
      adopt(options);
      status = run();
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the parent reports it
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    } catch (...) {
      std::fputs("unknown exception\n", stderr);
    }
    std::fflush(nullptr);
    _exit(status);
  }
  setpgid(id_, id_);  // on both sides, so that the group exists whichever runs first
  lifeline_ = std::move(lifeline.write_end);
  output_pipe_ = std::move(output.read_end);
  marked_lines_ = options.marked_lines;
  bell_ = options.bell;
  if (options.capture_output) {
    fcntl(output_pipe_.number(), F_SETFL, O_NONBLOCK);
  }
  exit_event_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  if (exit_event_.number() < 0) {
    const int error = errno;
    kill();
    throw std::system_error(error, std::generic_category(), "cannot watch a process (Linux 5.3 or later is needed)");
  }
}

// Reads once, so that endless output cannot hold up a deadline. One read empties a pipe of the default size.
void ChildProcess::read_output() {
  std::array<char, 65536> buffer;
  const ssize_t size = read(output_pipe_.number(), buffer.data(), buffer.size());
  if (size == 0) {
    output_pipe_ = {};
  } else if (size > 0) {
    if (marked_lines_ != nullptr) {
      marked_lines_->feed({buffer.data(), static_cast<std::size_t>(size)});
    }
    output_.append(buffer.data(), size);
    output_.erase(0, output_.size() - std::min(output_.size(), output_tail_bytes));
  }
}

void ChildProcess::forget_output() {
  read_output();
  output_.clear();
}

bool ChildProcess::wait_for_any(std::span<ChildProcess* const> children, std::chrono::nanoseconds timeout) {
  const auto start = std::chrono::steady_clock::now();
  const auto time_left = [&] { return timeout - (std::chrono::steady_clock::now() - start); };
  const auto any_ended = [&] {
    return std::ranges::any_of(children, [](const ChildProcess* child) { return child->status_.has_value(); });
  };
  std::vector<pollfd> events(3 * children.size());
  for (bool has_rung = false; !has_rung && !any_ended();) {
    for (std::size_t i = 0; i < children.size(); ++i) {
      events[3 * i] = {children[i]->exit_event_.number(), POLLIN, 0};
      events[3 * i + 1] = {children[i]->output_pipe_.number(), POLLIN, 0};
      events[3 * i + 2] = {children[i]->bell_, POLLIN, 0};
    }
    poll_interruptibly(events, time_left());
    for (std::size_t i = 0; i < children.size(); ++i) {
      has_rung |= events[3 * i + 2].revents != 0;
      if (events[3 * i].revents != 0) {
        children[i]->kill();
      } else if (events[3 * i + 1].revents != 0) {
        children[i]->read_output();
      }
    }
    if (time_left().count() <= 0) {
      break;
    }
  }
  return any_ended();
}

std::optional<ExitStatus> ChildProcess::wait_for(std::chrono::nanoseconds timeout) {
  wait_for_any(std::array{this}, timeout);
  return status_;
}

ExitStatus ChildProcess::wait() { return *wait_for(std::chrono::nanoseconds::max()); }

void ChildProcess::stop(std::chrono::milliseconds grace) {
  if (!status_) {
    ::kill(-id_, SIGTERM);
    pollfd event{exit_event_.number(), POLLIN, 0};
    TEMP_FAILURE_RETRY(poll(&event, 1, static_cast<int>(grace.count())));
    kill();
  }
}

void ChildProcess::kill() noexcept {
  if (status_) {
    return;
  }
  // Until the child is reaped its id cannot be reused, so the signals reach no stranger.
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  status_ = WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)} : ExitStatus{.code = WEXITSTATUS(status)};
  read_output();
}

}  // namespace jmemcheck
