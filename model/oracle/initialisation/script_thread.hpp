// One thread that uses scripted classes, as JLS 12.4.2 and 12.5 prescribe. At each point where a script logs, it holds
// the target's next event against its own, and throws a Departure if they differ.
#pragma once

#include "model/oracle/initialisation/event_log.hpp"
#include "model/oracle/judgement.hpp"

namespace jmemcheck::model {

inline constexpr Requirement only_once = "INIT-04";
inline constexpr Requirement failure_is_final = "INIT-06";

enum class ClassStatus : std::uint8_t { uninitialised, being_initialised, initialised, erroneous };

struct ClassState {
  ClassStatus status = ClassStatus::uninitialised;
  bool initialiser_began = false;
  std::int32_t static_value = 0;
};

// What one of several racing threads needs to know of the others.
class Rivals {
 public:
  // If another thread takes the class, how it leaves it. `resumed_at` is the position of this thread's next event.
  virtual std::optional<ClassState> wait_for(int type, int thread, std::size_t resumed_at) = 0;
  // The thread ran the initialiser, and its next event is at `position`.
  virtual void finished(int type, std::size_t position) = 0;

 protected:
  ~Rivals() = default;
};

class ScriptThread {
 public:
  struct Evidence {
    EventCursor events;
    // The occasions on which a requirement could have failed.
    std::vector<Requirement>& checks;
  };

  // Without evidence it only works out the states. With rivals it leaves out the steps that a race does.
  ScriptThread(ScriptedClasses classes, std::span<ClassState> states, std::optional<Evidence> evidence = {},
               Rivals* rivals = nullptr)
      : classes_(classes), states_(states), evidence_(std::move(evidence)), rivals_(rivals) {}

  // Each is one whole operation, or a racing thread's part in one, and says whether nothing was thrown.
  bool use(Step use);
  bool race(Step use);
  bool deserialise(int type);

 private:
  // A throwable on its way, and the requirement that says that it must be this one.
  struct Abrupt {
    Caught throwable;
    Requirement requirement;
  };
  using Completion = std::optional<Abrupt>;

  // Why a class is initialised: by which requirement its use is an active one, and whether it is a subtype's.
  struct Demand {
    Requirement trigger;
    bool as_supertype = false;
  };

  struct Instance {
    int type;
    // By declaring class.
    std::vector<std::int32_t> fields;
  };

  Completion initialise(int type, Demand demand);
  Completion initialise_supertypes(int type, Demand demand);
  Completion initialise_superinterfaces(int type, Demand demand);
  Completion run_initialiser(int type, Demand demand);

  Completion run_script(std::span<const Step> script, int owner, Instance* self);
  Completion run_step(Step step, int owner, Instance* self);
  Completion run_use(Step use);
  Completion use_static_member(Step use);
  Completion instantiate(int type);
  Completion refuse_instance(int type);
  Completion run_constructor(int type, std::int32_t argument, Instance& self, Requirement requirement);
  void call_override(int caller, const Instance& self);
  void report_fields(const Instance& instance, std::span<const std::int32_t> transients, Requirement requirement);

  bool catch_any(const Completion& completion);
  bool end_operation(const Completion& completion, Requirement requirement);
  void check(Requirement requirement);
  bool is_next(EventKind kind) const;
  void expect(Event event, Requirement requirement) { expect(event, requirement, requirement); }
  void expect(Event event, Requirement to_occur, Requirement to_have_value);
  [[noreturn]] void depart(std::optional<Event> expected, Requirement to_occur, Requirement to_have_value) const;

  ScriptedClasses classes_;
  std::span<ClassState> states_;
  std::optional<Evidence> evidence_;
  Rivals* rivals_;
};

}  // namespace jmemcheck::model
