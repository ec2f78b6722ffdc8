#include "sut/targets/jvm/jvm_target.hpp"

#include "sut/targets/jvm/driver/handshake.hpp"
#include "sut/targets/jvm/reproducer/attempt.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck {
namespace {

class JvmTarget final : public Target {
 public:
  explicit JvmTarget(JvmOptions options)
      : vm_{jvm::Launcher(std::move(options))}, description_(jvm::shake_hands(vm_)) {}

  const TargetDescription& description() const override { return description_; }

  void execute(std::span<const Trace> traces, const Receiver& receive) const override {
    jvm::execute_cases(vm_, traces, receive);
  }

  std::unique_ptr<Target> impatient(std::chrono::milliseconds silence) const override {
    auto copy = std::make_unique<JvmTarget>(*this);
    copy->vm_.launcher.limit_silence(silence);
    return copy;
  }

  std::optional<Reproducer> reproduce(const Trace& trace, const std::function<Failure()>& explain) const override {
    try {
      return jvm::reproducer::attempt(vm_, description_.version, trace, explain());
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      return Reproducer{.outcome = std::string("not written: ") + error.what()};
    }
  }

 private:
  jvm::Vm vm_;
  TargetDescription description_;
};

}  // namespace

std::unique_ptr<Target> open_jvm_target(JvmOptions options) { return std::make_unique<JvmTarget>(std::move(options)); }

}  // namespace jmemcheck
