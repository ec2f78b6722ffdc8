#include "properties/runner/search.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <fstream>
#include <sstream>

#include "model/oracle/oracle.hpp"
#include "sut/targets/process/child_process.hpp"
#include "sut/targets/process/files.hpp"
#include "sut/targets/process/interruption.hpp"
#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/process/temporary_directory.hpp"

namespace jmemcheck {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Board {
  std::atomic<std::uint64_t> next_position;  // among the shard's cases
  std::atomic<bool> stop;
  std::atomic<std::uint64_t> cases;
  std::atomic<std::uint64_t> operations;
  std::atomic<std::uint64_t> failing_cases;
};

// Cases that share their settings stay in one shard, so that they can still share a process.
std::uint64_t case_at(std::uint64_t position, Shard shard, const Target& target) {
  const std::uint64_t group = target.description().traits.cases_per_configuration;
  return (position / group * shard.count + shard.index - 1) * group + position % group;
}

class Worker {
 public:
  Worker(const Target& target, const SearchPlan& plan, Board& board, Clock::time_point start,
         std::filesystem::path file)
      : target_(target), plan_(plan), board_(board), start_(start), file_(std::move(file)) {}

  // Leaves its findings in the file. If it dies, that holds most of them, with every signature.
  void run() {
    try {
      while (run_batch()) {
      }
    } catch (const Interrupted&) {
      board_.stop = true;
    } catch (const Enough&) {
      board_.stop = true;
    } catch (const TargetError& error) {
      give_up(error.what());
    } catch (const std::exception& error) {
      give_up(std::string("a worker process failed: ") + error.what());
    }
    save();
  }

 private:
  static constexpr std::chrono::milliseconds patience_after_a_hang = 1s;
  static constexpr std::chrono::seconds save_interval = 10s;

  struct Enough {};
  struct FirstHang {
    std::size_t index;
  };
  struct NewHang {
    std::size_t index;
    Requirement at_stake;
  };

  void give_up(std::string why) {
    board_.stop = true;
    findings_.error = std::move(why);
    // A sighting may be half recorded.
    std::erase_if(findings_.by_signature, [](const auto& each) { return each.second.earliest.empty(); });
  }

  void save() {
    write_atomically(file_, findings_.serialise());
    saved_ = Clock::now();
  }

  bool is_over() const { return board_.stop || (plan_.time && Clock::now() - start_ >= *plan_.time); }

  // Whole configurations. The first batches are small, so that a common fault is seen before much else is generated.
  std::uint64_t next_batch_size() {
    const TargetDescription& target = target_.description();
    const int group = target.traits.cases_per_configuration;
    batch_size_ = std::min((batch_size_ * 3 / 2 / group + 1) * group, target.cases_per_batch);
    return batch_size_;
  }

  bool run_batch() {
    throw_if_interrupted();
    const std::uint64_t size = plan_.measure ? 1 : next_batch_size();
    batch_start_ = Clock::now();
    const std::uint64_t first = board_.next_position.fetch_add(size);
    std::vector<Trace> traces;
    for (std::uint64_t i = 0; i < size && case_at(first + i, plan_.shard, target_) < plan_.cases; ++i) {
      traces.push_back(plan_.make_case(case_at(first + i, plan_.shard, target_)));
    }
    for (std::size_t done = 0; done < traces.size();) {
      done += execute(std::span(traces).subspan(done), first + done);
    }
    return traces.size() == size && !is_over();
  }

  // Gives how many of the traces it dealt with: all, or those up to a hang that it had not met before.
  std::size_t execute(std::span<const Trace> traces, std::uint64_t first_position) {
    const auto number_of = [&](std::size_t index) { return case_at(first_position + index, plan_.shard, target_); };
    try {
      (impatient_ ? *impatient_ : target_).execute(traces, [&](std::size_t index, Execution execution) {
        if (impatient_ && execution.ending == Ending::hung) {
          if (const std::optional<Violation> hang = hang_in(traces[index], execution)) {
            const auto met = findings_.by_signature.find(hang->signature());
            if (met == findings_.by_signature.end()) {
              throw NewHang{index, hang->requirement};
            }
            // It may have another cause, which a retrial of these cases would show.
            met->second.case_numbers.insert(number_of(index));
          }
          execution.ending = Ending::too_slow;
        }
        take(number_of(index), traces[index], execution);
        if (execution.ending == Ending::hung && !plan_.stays_patient) {
          throw FirstHang{index};
        }
      });
    } catch (const FirstHang& hang) {
      // A target that hangs once hangs often. From now on it gets less time, and that it uses it up proves nothing.
      impatient_ = target_.impatient(patience_after_a_hang);
      return hang.index + 1;
    } catch (const NewHang& hang) {
      wait_out(number_of(hang.index), traces[hang.index], hang.at_stake);
      return hang.index + 1;
    }
    return traces.size();
  }

  // Nothing if the model leaves the case before that point.
  std::optional<Violation> hang_in(const Trace& trace, const Execution& execution) const {
    Tally uncounted;
    const Judgement judgement = model::judge(trace, target_.description().traits, execution, uncounted);
    const auto hang = std::ranges::find(judgement.violations, Verdict::timeout, &Violation::verdict);
    return hang == judgement.violations.end() ? std::nullopt : std::optional(*hang);
  }

  // Runs the case again with the full deadline. If it is quick this time, the silence may have been a rare hang.
  void wait_out(std::uint64_t case_number, const Trace& trace, Requirement at_stake) {
    const bool is_first = findings_.unjudged_hangs.insert(at_stake.id()).second;
    const Clock::time_point before = Clock::now();
    target_.execute({&trace, 1}, [&](std::size_t /*index*/, const Execution& execution) {
      if (is_first && execution.ending == Ending::completed && Clock::now() - before >= patience_after_a_hang) {
        findings_.unjudged_hangs.erase(at_stake.id());
      }
      take(case_number, trace, execution);
    });
  }

  void take(std::uint64_t case_number, const Trace& trace, const Execution& execution) {
    const std::size_t signatures = findings_.by_signature.size();
    const Judgement judgement = record(case_number, trace, execution);
    if (findings_.by_signature.size() > signatures || Clock::now() - saved_ >= save_interval) {
      save();
    }
    // The rest of the batch is done already, unless this case ended its process.
    const bool rest_costs_time = execution.ending != Ending::completed;
    if ((plan_.stop_at && std::ranges::any_of(judgement.violations, plan_.stop_at)) || (rest_costs_time && is_over())) {
      throw Enough{};
    }
  }

  Judgement record(std::uint64_t case_number, const Trace& trace, const Execution& execution) {
    if (plan_.measure) {
      for (Boundary& boundary : plan_.measure(case_number, execution)) {
        boundary.seconds = std::chrono::duration<double>(Clock::now() - batch_start_).count();
        findings_.boundaries.push_back(std::move(boundary));
      }
    }
    const std::uint64_t before = findings_.tally.operations;
    Judgement judgement = findings_.record(case_number, trace, target_.description().traits, execution);
    ++board_.cases;
    board_.operations += findings_.tally.operations - before;
    board_.failing_cases += judgement.violations.empty() ? 0 : 1;
    return judgement;
  }

  const Target& target_;
  std::unique_ptr<Target> impatient_;
  const SearchPlan& plan_;
  Board& board_;
  Clock::time_point start_;
  std::filesystem::path file_;
  Clock::time_point saved_ = start_;
  Clock::time_point batch_start_;
  int batch_size_ = 4;
  Findings findings_;
};

// Every case frees what the next one needs again. Memory that went back to the system in between would be faulted in
// anew, which costs more than judging does.
void keep_freed_memory() {
  constexpr int kept_bytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kept_bytes);
}

// An interruption leaves fewer workers than jobs, or some that were stopped.
void run_workers(std::deque<ChildProcess>& workers, int jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void()>& tick) {
  try {
    for (int i = 0; i < jobs; ++i) {
      const auto body = [&] {
        work(i);
        return 0;
      };
      workers.emplace_back(body, ChildOptions{.capture_output = false});
    }
    for (ChildProcess& worker : workers) {
      while (!worker.wait_for(200ms)) {
        tick();
      }
    }
  } catch (const Interrupted&) {
    for (ChildProcess& worker : workers) {
      worker.stop(5s);
    }
  }
}

}  // namespace

std::uint64_t cases_in_shard(const SearchPlan& plan, const Target& target) {
  const std::uint64_t group = target.description().traits.cases_per_configuration;
  const std::uint64_t whole_rounds = plan.cases / (group * plan.shard.count) * group;
  const std::uint64_t next = case_at(whole_rounds, plan.shard, target);
  return whole_rounds + (plan.cases > next ? std::min(group, plan.cases - next) : 0);
}

Findings search(const Target& target, const SearchPlan& plan, const std::function<void(const SearchProgress&)>& show) {
  const SharedMemory<Board> board;
  const TemporaryDirectory exchange;
  const auto file_of = [&](std::size_t worker) { return exchange.path() / std::to_string(worker); };
  const Clock::time_point start = Clock::now();

  const auto work = [&](std::size_t worker) {
    keep_freed_memory();
    // A measured case has a process to itself.
    const std::unique_ptr<Target> resident = plan.measure ? nullptr : target.resident();
    Worker(resident ? *resident : target, plan, *board, start, file_of(worker)).run();
  };
  std::deque<ChildProcess> workers;
  run_workers(workers, plan.jobs, work, [&] { show({board->cases, board->operations, board->failing_cases}); });

  Findings all;
  for (std::size_t i = 0; i < workers.size(); ++i) {
    if (const std::ifstream file(file_of(i), std::ios::binary); file) {
      std::ostringstream bytes;
      bytes << file.rdbuf();
      all.add(Findings::deserialise(bytes.view()));
    }
    if (const std::optional<ExitStatus>& status = workers[i].status(); status && !status->succeeded()) {
      add_line(all.error, "a worker process " + (interrupted() ? "did not stop in time" : status->describe()) +
                              ", and its latest cases are lost");
    }
  }
  return all;
}

}  // namespace jmemcheck
