#include "sut/targets/process/usage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <string>

#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck {
namespace {

// The `stat` file of a process or a thread. All is 0 for one that has gone.
class Stat {
 public:
  // Fields have the numbers that proc(5) gives them.
  enum Field : std::uint8_t { state = 3, user_ticks = 14, system_ticks = 15, threads = 20, resident_pages = 24 };

  explicit Stat(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const ssize_t size = read(file.number(), buffer_.data(), buffer_.size());
    size_ = std::max<ssize_t>(size, 0);
  }

  std::string_view from(Field field) const {
    // The second field is the command's name, which may hold anything.
    const std::string_view text(buffer_.data(), size_);
    std::size_t at = text.rfind(')');
    for (int number = 2; number < field && at != std::string_view::npos; ++number) {
      at = text.find(' ', at + 1);
    }
    return at == std::string_view::npos ? std::string_view() : text.substr(at + 1);
  }

  std::int64_t number(Field field) const { return leading_number(from(field)); }

  static std::int64_t leading_number(std::string_view text) {
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
  }

 private:
  std::array<char, 1024> buffer_;
  std::size_t size_;
};

// The processes or threads in a folder of /proc, which may go at any moment.
std::vector<pid_t> ids_in(const std::string& folder) {
  std::vector<pid_t> ids;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    if (const std::int64_t id = Stat::leading_number(entry->path().filename().native()); id > 0) {
      ids.push_back(static_cast<pid_t>(id));
    }
  }
  return ids;
}

std::chrono::microseconds processor_time_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace

std::chrono::microseconds own_processor_time() { return processor_time_of(RUSAGE_SELF); }
std::chrono::microseconds processor_time_of_ended_children() { return processor_time_of(RUSAGE_CHILDREN); }

bool Usage::wants_to_run() const {
  return std::ranges::any_of(processes, [](pid_t process) {
    return std::ranges::any_of(ids_in(fmt::format("/proc/{}/task", process)), [&](pid_t thread) {
      return Stat(fmt::format("/proc/{}/task/{}/stat", process, thread)).from(Stat::state).starts_with('R');
    });
  });
}

Usage usage_of_group(pid_t group) {
  Usage usage{ids_in("/proc")};
  std::erase_if(usage.processes, [&](pid_t process) { return getpgid(process) != group; });
  for (const pid_t process : usage.processes) {
    const Stat stat(fmt::format("/proc/{}/stat", process));
    usage.resident_bytes += stat.number(Stat::resident_pages) * sysconf(_SC_PAGESIZE);
    usage.threads += stat.number(Stat::threads);
    const std::int64_t ticks = stat.number(Stat::user_ticks) + stat.number(Stat::system_ticks);
    usage.processor_time += std::chrono::milliseconds(ticks * std::milli::den / sysconf(_SC_CLK_TCK));
  }
  return usage;
}

}  // namespace jmemcheck
